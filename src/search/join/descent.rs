//! The inner loop of `join`: the cycles of one state, depth first, through the cache.

use super::cache::{Address, Cache};
use super::mirror::Mirror;
use super::state::{Outcome, State};
use crate::board::Layout;
use crate::search::lanes::{Kernel, Sieve};
use crate::search::tally::Found;
use crate::watch::Stopped;

/// A state with fewer open squares is quicker to search again than to look up.
const SMALLEST_CACHED: usize = 7;

/// States branched between two polls.
const POLL: usize = 1 << 12;

/// Counts the cycles of `root`.
pub(super) struct Descent<'a> {
    pub(super) layout: &'a Layout,
    pub(super) cache: &'a Cache,
    pub(super) mirror: Option<&'a Mirror>,
    pub(super) root: State,
    pub(super) stacks: &'a mut Stacks,
    /// Hears the share of `root` that is done, and may stop the search.
    pub(super) poll: &'a dyn Fn(f64) -> Result<(), Stopped>,
}

/// One thread's room to work in.
#[derive(Default)]
pub(super) struct Stacks {
    /// Settled children that wait for their turn, while their cache lines arrive.
    waiting: Vec<(State, Option<Address>)>,
    frames: Vec<Frame>,
    /// States branched since the last poll.
    branched: usize,
}

/// A state whose children are being counted.
#[derive(Clone, Copy, Default)]
struct Frame {
    address: Option<Address>,
    cycles: u64,
    /// Where its children start in `waiting`, and where they ended at first.
    children: [usize; 2],
}

impl Kernel for Descent<'_> {
    type Output = Result<Found, Stopped>;

    #[inline(always)]
    fn run(mut self, _: impl Sieve) -> Result<Found, Stopped> {
        self.stacks.waiting.clear();
        self.stacks.frames.clear();
        let (mut frame, mut nodes) = (Frame::default(), 0);
        frame.cycles = self.admit(self.root);
        loop {
            if self.stacks.waiting.len() == frame.children[0] {
                let Some(parent) = self.stacks.frames.pop() else {
                    return Ok(Found { paths: frame.cycles, nodes });
                };
                if let Some(address) = &frame.address {
                    self.cache.put(address, frame.cycles);
                }
                frame = Frame { cycles: parent.cycles + frame.cycles, ..parent };
            } else if let Some((state, address)) = self.stacks.waiting.pop() {
                if let Some(cycles) = address.as_ref().and_then(|address| self.cache.get(address)) {
                    frame.cycles += cycles;
                    continue;
                }
                self.stacks.frames.push(frame);
                frame = self.branch(&state, address);
                nodes += 1;
                self.stacks.branched += 1;
                if self.stacks.branched == POLL {
                    self.stacks.branched = 0;
                    self.cache.grow_after(POLL);
                    (self.poll)(self.stacks.share())?;
                }
            }
        }
    }
}

impl Descent<'_> {
    /// Always finishing the first open square makes different histories meet in the cache.
    #[inline(always)]
    fn branch(&mut self, state: &State, address: Option<Address>) -> Frame {
        let (first_child, mut cycles) = (self.stacks.waiting.len(), 0);
        if let Some(cell) = state.open().first() {
            state.branch(
                self.layout,
                cell,
                #[inline(always)]
                |child, _| cycles += self.admit(child),
            );
        }
        Frame { address, cycles, children: [first_child, self.stacks.waiting.len()] }
    }

    /// Settles a state. Returns its cycles if that decides them, and else leaves it waiting.
    #[inline(always)]
    fn admit(&mut self, mut state: State) -> u64 {
        let outcome = state.settle(self.layout, |_| {});
        if outcome != Outcome::Choice {
            return u64::from(outcome == Outcome::Cycle);
        }
        let mut address = None;
        if state.open().len() >= SMALLEST_CACHED {
            if let Some(mirror) = self.mirror {
                mirror.fold(&mut state);
            }
            address = state.key().map(Address::new);
        }
        if let Some(address) = &address {
            self.cache.prefetch(address);
        }
        self.stacks.waiting.push((state, address));
        0
    }
}

impl Stacks {
    /// The share of the tree that is done, if siblings are alike.
    fn share(&self) -> f64 {
        let (mut share, mut width) = (0.0, 1.0);
        for (frame, child) in self.frames.iter().zip(self.frames.iter().skip(1)).skip(1) {
            let [first, end] = frame.children;
            width /= (end - first) as f64;
            share += width * (end - 1 - child.children[0]) as f64;
        }
        share
    }
}
