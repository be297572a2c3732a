//! One thread's share of a step: some rows of the next layer, and the rows that lead to each.

use std::hint::select_unpredictable;
use std::ops::Range;

use itertools::Itertools;

use super::crew::Worker;
use super::half::{Stride, Way, Window};
use super::layer::{Layer, OpenChunk, Rows};
use super::pairings::MOST_ENDS;
use super::profile::Profile;
use super::row::{Peak, Row, Term};
use crate::graph::lanes::{GROUP, Kernel, Sieve, Word};
use crate::run::error::Error;

/// A row of the source that one way leads on from.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) target: Profile,
    /// Its place among the runs of a piece, and its own place there.
    run: u32,
    index: u32,
}

/// Some adjacent rows of the source, and a way that leads on from them.
pub(super) type Run<'a> = (Rows<'a>, &'a Way);

/// A chunk that a way leads on from, with its own place and the way's.
pub(super) type Source = (OpenChunk, usize, usize);

impl Edge {
    #[inline(always)]
    pub(super) fn run(self) -> usize {
        self.run as usize
    }

    #[inline(always)]
    pub(super) fn row<'a>(self, runs: &[Run<'a>]) -> Row<'a> {
        runs[self.run()].0.get(self.index as usize)
    }

    #[inline(always)]
    pub(super) fn term<'a>(self, runs: &[Run<'a>]) -> Term<'a> {
        let way = runs[self.run()].1;
        let link = way.link(Profile(self.target.0 - way.adds));
        Term { row: Row { pairings: link.len, ..self.row(runs) }, link, weight: way.weight }
    }
}

/// Those of a piece, in order.
#[derive(Default)]
pub(super) struct Edges {
    all: Vec<Edge>,
    /// Where those of each row end, or until they are merged, those of each way.
    ends: Vec<u32>,
    spare: Vec<Edge>,
    /// Room for the places and the targets of a run's rows, before and after they are sifted.
    columns: [Vec<u64>; 4],
}

impl Edges {
    #[inline(always)]
    pub(super) fn all(&self) -> &[Edge] {
        &self.all
    }

    /// Those of each row in turn.
    #[inline(always)]
    pub(super) fn by_row(&self) -> impl Iterator<Item = &[Edge]> {
        self.ends.iter().scan(0, |start, &end| {
            Some(&self.all[std::mem::replace(start, end as usize)..end as usize])
        })
    }

    /// Puts them in order, as those of each way are already.
    fn merge(&mut self) {
        let Self { all, ends, spare, .. } = self;
        ends.dedup();
        spare.resize(all.len(), Edge::default());
        while ends.len() > 1 {
            let mut start = 0;
            for pair in ends.chunks(2) {
                let [middle, end] = [pair[0], pair[pair.len() - 1]].map(|own| own as usize);
                merge(&all[start..middle], &all[middle..end], &mut spare[start..end]);
                start = end;
            }
            *ends = ends.chunks(2).map(|pair| pair[pair.len() - 1]).collect();
            std::mem::swap(all, spare);
        }
    }

    /// Lists each of their targets once.
    #[inline(always)]
    fn list(&self, targets: &mut Vec<Profile>) {
        targets.resize(self.all.len() + 1, Profile::PAST_ALL);
        let (mut len, mut last) = (0, Profile::PAST_ALL);
        for edge in self.all() {
            targets[len] = edge.target;
            (len, last) = (len + usize::from(edge.target != last), edge.target);
        }
        targets.truncate(len);
    }

    /// Keeps those that lead to some of their targets, which are in order and make the piece's rows.
    #[inline(always)]
    pub(super) fn keep(&mut self, targets: &mut Vec<Profile>) {
        self.ends.resize(targets.len() + 1, 0);
        targets.push(Profile::PAST_ALL);
        let (mut row, mut kept) = (0, 0);
        for index in 0..self.all.len() {
            let edge = self.all[index];
            row += usize::from(targets[row] < edge.target);
            self.all[kept] = edge;
            kept += usize::from(targets[row] == edge.target);
            self.ends[row] = kept as u32;
        }
        self.all.truncate(kept);
        self.ends.pop();
        targets.pop();
    }
}

/// It works from both ends at once, since each choice has to wait for the one before it.
fn merge(mut one: &[Edge], mut other: &[Edge], mut all: &mut [Edge]) {
    while let turns @ 1.. = one.len().min(other.len()) {
        let (front, rest) = all.split_at_mut(turns);
        let (rest, back) = rest.split_at_mut(rest.len() - turns);
        let ([mut own, mut own_end], [mut others, mut others_end]) =
            ([0, one.len()], [0, other.len()]);
        for (first, last) in front.iter_mut().zip(back.iter_mut().rev()) {
            let is_own = one[own].target <= other[others].target;
            *first = *select_unpredictable(is_own, &one[own], &other[others]);
            (own, others) = (own + usize::from(is_own), others + usize::from(!is_own));
            let is_own = one[own_end - 1].target > other[others_end - 1].target;
            *last = *select_unpredictable(is_own, &one[own_end - 1], &other[others_end - 1]);
            (own_end, others_end) =
                (own_end - usize::from(is_own), others_end - usize::from(!is_own));
        }
        (one, other, all) = (&one[own..own_end], &other[others..others_end], rest);
    }
    all.copy_from_slice(if one.is_empty() { other } else { one });
}

/// The rows whose profiles are among `targets`.
pub(super) struct Piece<'a, 'p> {
    pub(super) source: &'a Layer,
    pub(super) stride: &'a Stride,
    pub(super) window: Window,
    pub(super) targets: Range<Profile>,
    pub(super) worker: &'a mut Worker<'p>,
}

/// The making of a piece, whose rows may be bare.
pub(super) struct Making<'a, 'p, const IS_BARE: bool>(pub(super) Piece<'a, 'p>);

impl<const IS_BARE: bool> Kernel for Making<'_, '_, IS_BARE> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(self, sieve: impl Sieve) -> Result<(), Error> {
        let Self(mut piece) = self;
        let sources = piece.sources()?;
        let runs = piece.find_edges(&sources, sieve);
        let Worker { adder, writer, edges, profiles: targets, .. } = piece.worker;
        edges.list(targets);
        piece.stride.step.outlook.keep_hopeful(targets);
        if targets.iter().map(|target| target.ends().count_ones()).max() > Some(MOST_ENDS as u32) {
            return Err(Error::OutOfReach(
                "the board is too wide to count in any amount of memory".to_owned(),
            ));
        }
        edges.keep(targets);
        adder.peak = adder.peak.with(if IS_BARE { Peak::ONE } else { piece.source.peak });
        for (&target, edges) in targets.iter().zip(edges.by_row()) {
            let (terms, words) = (
                edges.iter().map(
                    #[inline(always)]
                    |edge| edge.term(&runs),
                ),
                &mut writer.words,
            );
            let head = match edges {
                _ if IS_BARE => adder.unite(edges, &runs, target.states(), words)?,
                [edge] if matches!(runs[edge.run()].1, Way { adds: 0, weight: 1, .. }) => {
                    let row = edge.row(&runs);
                    words.room(row.head.words()).copy_from_slice(&row.words[..row.head.words()]);
                    Some(row.head)
                }
                _ => adder.add(terms, target.states(), words, sieve)?,
            };
            if let Some(head) = head {
                writer.push(target, head)?;
            }
        }
        writer.seal()
    }
}

impl<'a> Piece<'a, '_> {
    /// The profiles from which a way may lead here.
    fn befores(&self, way: &Way) -> Range<Profile> {
        let source = |target| self.stride.step.source(way.links, way.adds, target);
        source(self.targets.start)..source(self.targets.end)
    }

    /// The chunks that each way leads from.
    pub(super) fn sources(&self) -> Result<Vec<Source>, Error> {
        let (source, pager) = (self.source, self.worker.writer.pager);
        let sources = |(place, way): (usize, &Way)| {
            let chunks = source.places(&self.befores(way));
            chunks.map(move |chunk| Ok((source.chunks[chunk].open(pager)?, chunk, place)))
        };
        self.stride.ways.iter().enumerate().flat_map(sources).try_collect()
    }

    /// Writes the worker's edges from those, in order, and gives their runs.
    #[inline(always)]
    pub(super) fn find_edges<'s>(
        &mut self,
        sources: &'s [Source],
        sieve: impl Sieve,
    ) -> Vec<Run<'s>>
    where
        'a: 's,
    {
        let runs = sources.iter().map(|(chunk, _, way)| (chunk.rows(), &self.stride.ways[*way]));
        let runs = runs.collect_vec();
        let (step, window) = (&self.stride.step, self.window);
        self.worker.edges.all.clear();
        self.worker.edges.ends.clear();
        for (&(Rows { profiles, .. }, way), run) in runs.iter().zip(0..) {
            let Range { start, end } = self.befores(way);
            let [from, to] = [start, end].map(|bound| match profiles {
                [first, ..] if *first >= bound.0 => 0,
                [.., last] if *last < bound.0 => profiles.len(),
                _ => profiles.partition_point(|&own| own < bound.0),
            });
            let Edges { all, ends, columns, .. } = &mut self.worker.edges;
            let (len, padded, Way { adds, barred, .. }) =
                (to - from, (to - from).next_multiple_of(GROUP), *way);
            let [places, targets, kept, kept_targets] = columns.each_mut().map(|column| {
                column.resize(column.len().max(padded), 0);
                &mut column[..padded]
            });
            step.rests(&profiles[from..to], &mut targets[..len]);
            // A place counts from 1, and is 0 if the way leads nowhere from there.
            for (index, (place, target)) in places.iter_mut().zip(&mut *targets).enumerate() {
                let is_open = (index < len) & (*target & barred == 0);
                *target = target.wrapping_add(adds);
                *place = (index as u64 + 1).only_if(is_open & window.admits(Profile(*target)));
            }
            let len = sieve.sift([places, targets], [kept, kept_targets]);
            let edge = |(&place, &target): (&u64, &u64)| Edge {
                target: Profile(target),
                run,
                index: from as u32 + place as u32 - 1,
            };
            all.extend(kept[..len].iter().zip(&*kept_targets).map(edge));
            if !all.is_empty()
                && runs.get(run as usize + 1).is_none_or(|next| !std::ptr::eq(next.1, way))
            {
                ends.push(all.len() as u32);
            }
        }
        self.worker.edges.merge();
        runs
    }
}
