//! The perfect matchings of some squares, weighed so that they can be drawn link by link.
//!
//! The first square without a mate takes one: a later square, or a hub that makes it an end of the
//! path. A [`State`] is that square, and which of the later ones and the hubs are taken.

use rayon::prelude::*;

use super::wanted::require_memory;
use crate::board::ones;
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// The bits of a key and of a way: the two hubs, the square itself, and then those after it.
pub(super) const FIRST: u64 = 1;
pub(super) const LAST: u64 = 2;
pub(super) const OWN: u64 = 4;
pub(super) const HUBS: u64 = FIRST | LAST;

/// The most states. They take a gigabyte, and some seconds.
const MOST_STATES: usize = 90_000_000;

const STATE_BYTES: usize = size_of::<u64>() + size_of::<Weight>();

/// The branches of so many states are written out.
const EARLY_STATES: usize = 1 << 20;

/// How many states a thread takes at once.
const CHUNK: usize = 1 << 12;

/// How many matchings a state has, rounded up to fit in a word.
///
/// It is at least the sum of the weights that the state leads to: some digits, and how far to shift
/// them. A draw in the part that was rounded up fails, so every matching has the same chance.
#[derive(Clone, Copy, Debug)]
struct Weight(u32);

impl Weight {
    const BITS: u32 = 25;

    const ZERO: Self = Self(0);

    /// Sums of 64 weights up to this cannot overflow.
    const MOST: u128 = 1 << 120;

    fn at_least(sum: u128) -> Self {
        // One bit is left spare for the rounding to carry into.
        let shift = (u128::BITS - sum.leading_zeros()).saturating_sub(Self::BITS - 1);
        Self(shift << Self::BITS | ((sum + (1 << shift) - 1) >> shift) as u32)
    }

    #[inline]
    fn digits(self) -> u32 {
        self.0 % (1 << Self::BITS)
    }

    #[inline]
    fn shift(self) -> u32 {
        self.0 >> Self::BITS
    }

    #[inline]
    fn value(self) -> u128 {
        u128::from(self.digits()) << self.shift()
    }
}

#[derive(Clone, Copy)]
pub(super) struct State {
    place: u32,
    /// Its place in the layer.
    index: u32,
    weight: Weight,
    /// Where its branches begin. If they are not written out, that is at an end.
    branches: u32,
}

impl State {
    /// The first square without a mate.
    #[inline]
    pub(super) fn place(self) -> usize {
        self.place as usize
    }
}

/// One way on from a state.
#[derive(Clone, Copy)]
struct Branch {
    /// The high digits of the weights of this way and those before it.
    bound: u32,
    bit: u32,
    next: State,
}

impl Branch {
    /// Follows the branches of each state.
    const END: Self = Self {
        bound: u32::MAX,
        bit: 0,
        next: State { place: 0, index: 0, weight: Weight::ZERO, branches: 0 },
    };
}

/// The states of one square, sorted.
#[derive(Default)]
struct Layer {
    keys: Vec<u64>,
    weights: Vec<Weight>,
    /// Empty unless the layer is early.
    branches: Vec<u32>,
}

pub(super) struct Table {
    /// For each square, a bit for each mate that it may take.
    ways: Vec<u64>,
    /// One for each square, and one for the finished matching.
    layers: Vec<Layer>,
    branches: Vec<Branch>,
}

impl Table {
    /// The matchings that begin with the hubs of each of `roots` taken, unless they are too many.
    pub(super) fn new(
        ways: Vec<u64>,
        roots: [u64; 2],
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Error> {
        let bytes = watcher.cache_size();
        let Some(layers) = reach(&ways, roots, bytes, watcher)? else { return Ok(None) };
        let mut table = Self { ways, layers, branches: vec![Branch::END] };
        for place in (0..table.ways.len()).rev() {
            watcher.carry_on()?;
            let (own, later) = table.layers[place..].split_first_mut().expect("a layer is left");
            own.weights = vec![Weight::ZERO; own.keys.len()];
            let chunks = own.keys.par_chunks(CHUNK).zip(own.weights.par_chunks_mut(CHUNK));
            if !chunks.all(|(keys, weights)| weigh(keys, table.ways[place], later, weights)) {
                return Ok(None);
            }
        }
        table.branch(bytes, watcher)?;
        Ok(Some(table))
    }

    /// Writes out the branches of the first layers, where nearly all draws are made.
    fn branch(&mut self, bytes: usize, watcher: &dyn Watcher) -> Result<(), Error> {
        let mut states = 0;
        let is_early = |layer: &&Layer| {
            states += layer.keys.len();
            states <= EARLY_STATES
        };
        let early = self.layers[..self.ways.len()].iter().take_while(is_early).count();
        let held = self.layers.iter().map(|layer| layer.keys.len() * STATE_BYTES).sum::<usize>();
        for place in (0..early).rev() {
            watcher.carry_on()?;
            let most = self.layers[place].keys.len() * (1 + self.ways[place].count_ones() as usize);
            require_memory(held + (self.branches.len() + most) * size_of::<Branch>(), bytes)?;
            self.branches.reserve_exact(most);
            for index in 0..self.layers[place].keys.len() {
                let (state, mut sum) = (self.state(place, index), 0);
                let branch = |(way, next): (u64, State)| {
                    sum += next.weight.value();
                    Branch { bound: (sum >> state.weight.shift()) as u32, bit: way.ilog2(), next }
                };
                let branches = Vec::from_iter(self.onward(state).map(branch));
                self.layers[place].branches.push(self.branches.len() as u32);
                self.branches.extend(branches);
                self.branches.push(Branch::END);
            }
        }
        Ok(())
    }

    /// The first state with these hubs taken, if it has a matching.
    pub(super) fn root(&self, hubs: u64) -> Option<State> {
        self.find(0, hubs)
    }

    fn find(&self, place: usize, key: u64) -> Option<State> {
        let index = self.layers[place].keys.binary_search(&key).ok()?;
        Some(self.state(place, index)).filter(|state| state.weight.digits() > 0)
    }

    fn state(&self, place: usize, index: usize) -> State {
        let layer = &self.layers[place];
        let branches = layer.branches.get(index).copied().unwrap_or(0);
        State { place: place as u32, index: index as u32, weight: layer.weights[index], branches }
    }

    /// Each way from a state to a matching, and the state after it.
    fn onward(&self, state: State) -> impl Iterator<Item = (u64, State)> {
        let place = state.place();
        let key = self.layers[place].keys[state.index as usize];
        bits(self.ways[place] & !key).filter_map(move |way| {
            let (skipped, key) = after(key, way);
            Some((way, self.find(place + 1 + skipped, key)?))
        })
    }

    /// Gives the state's square a mate, unless the draw fails. Returns the way that it took. The
    /// high digits of a draw nearly always settle that.
    #[inline(always)]
    pub(super) fn draw(&self, state: &mut State, dice: &mut Dice) -> Option<u64> {
        let high = dice.below_small(state.weight.digits());
        let mut branch = state.branches as usize;
        while self.branches[branch].bound < high {
            branch += 1;
        }
        let Branch { bound, bit, next } = self.branches[branch];
        let is_settled = bound != high && bound != Branch::END.bound;
        let (way, next) =
            if is_settled { (1 << bit, next) } else { self.settle(*state, high, dice)? };
        *state = next;
        Some(way)
    }

    #[inline(never)]
    fn settle(&self, state: State, high: u32, dice: &mut Dice) -> Option<(u64, State)> {
        let (shift, mut sum) = (state.weight.shift(), 0);
        let draw = u128::from(high) << shift | dice.below_wide(1 << shift);
        self.onward(state).find(|(_, next)| {
            sum += next.weight.value();
            draw < sum
        })
    }
}

/// Each bit of a word by itself, from the lowest.
#[inline]
fn bits(word: u64) -> impl Iterator<Item = u64> {
    ones(word).map(|place| 1 << place)
}

/// How many squares with a mate follow this one once it has taken `way`, and the key of the next
/// without. Keys that skip as many stay in order.
#[inline]
fn after(key: u64, way: u64) -> (usize, u64) {
    let later = (key | way) / (2 * OWN);
    let skipped = later.trailing_ones();
    (skipped as usize, ((later >> skipped) * OWN) | ((key | way) & HUBS))
}

/// The keys that the roots lead to, unless they are too many.
fn reach(
    ways: &[u64],
    roots: [u64; 2],
    bytes: usize,
    watcher: &dyn Watcher,
) -> Result<Option<Vec<Layer>>, Error> {
    let mut layers = Vec::from_iter((0..=ways.len()).map(|_| Layer::default()));
    layers[0].keys = roots.into();
    let span = ways.iter().fold(OWN, |all, way| all | way).ilog2() as usize;
    let mut states = 0;
    for place in 0..=ways.len() {
        watcher.carry_on()?;
        let (own, later) = layers[place..].split_first_mut().expect("a layer is left");
        // *Idle hub.* A hub that no square to come can take must be taken already.
        let due = HUBS & !ways[place..].iter().fold(0, |all, way| all | way);
        own.keys.retain(|key| key & due == due);
        // This sort merges the runs that are in order already.
        own.keys.sort();
        own.keys.dedup();
        own.keys.shrink_to_fit();
        states += own.keys.len();
        // The layers stay about as large until the last squares come into view.
        if states + own.keys.len() * later.len().saturating_sub(span) > MOST_STATES {
            return Ok(None);
        }
        let waiting = later.iter().map(|layer| layer.keys.capacity()).sum::<usize>();
        require_memory((states + waiting) * STATE_BYTES, bytes)?;
        for way in bits(ways.get(place).copied().unwrap_or(0)) {
            for &key in own.keys.iter().filter(|&key| key & way == 0) {
                let (skipped, key) = after(key, way);
                later[skipped].keys.push(key);
            }
        }
    }
    let finished = &mut layers[ways.len()];
    finished.weights = vec![Weight::at_least(1); finished.keys.len()];
    Ok(Some(layers))
}

/// Weighs some sorted keys from the `later` layers, and says whether the weights fit.
fn weigh(keys: &[u64], ways: u64, later: &[Layer], weights: &mut [Weight]) -> bool {
    let mut sums = vec![0_u128; keys.len()];
    for way in bits(ways) {
        let mut cursors = [0; u64::BITS as usize];
        for (&key, sum) in keys.iter().zip(&mut sums).filter(|&(key, _)| key & way == 0) {
            let (skipped, key) = after(key, way);
            let (layer, cursor) = (&later[skipped], &mut cursors[skipped]);
            *cursor += gallop(&layer.keys[*cursor..], key);
            if layer.keys.get(*cursor) == Some(&key) {
                *sum += layer.weights[*cursor].value();
                *cursor += 1;
            }
        }
    }
    weights.iter_mut().zip(&sums).for_each(|(weight, &sum)| *weight = Weight::at_least(sum));
    sums.iter().all(|&sum| sum < Weight::MOST)
}

/// How many of some sorted keys are below this one. It is quick if they are few.
#[inline]
fn gallop(keys: &[u64], key: u64) -> usize {
    let (mut below, mut reach) = (0, 1);
    while keys.get(reach - 1).is_some_and(|&own| own < key) {
        (below, reach) = (reach, 4 * reach);
    }
    below + keys[below..keys.len().min(reach - 1)].partition_point(|&own| own < key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_never_below_its_sum_and_hardly_above_it() {
        for sum in (0..120).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]) {
            let value = Weight::at_least(sum).value();
            assert!((sum..=sum + (sum >> 23)).contains(&value), "{sum}");
        }
    }
}
