//! One thread's share of a step: some rows of the next layer, and the rows that lead to each.

use std::ops::Range;

use itertools::Itertools;

use super::Halt;
use super::half::{Stride, Way, Window};
use super::layer::{Layer, OpenChunk, Rows, Worker, Writer};
use super::renumber::Renumbering;
use super::row::Term;
use crate::engine::sweep::profile::Profile;
use crate::engine::sweep::step::Step;
use crate::graph::lanes::{Kernel, Sieve};

/// A row of the source that one way leads on from.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    target: Profile,
    /// Its place among the runs of a piece, and its own place there.
    run: u32,
    index: u32,
}

/// Some adjacent rows of the source, and a way that leads on from them.
type Run<'a> = (Rows<'a>, &'a Way);

impl Edge {
    #[inline(always)]
    fn term<'a>(self, runs: &[Run<'a>]) -> Term<'a> {
        let (rows, way) = runs[self.run as usize];
        let link = Step::link(way.links, Profile(self.target.0 - way.adds), way.adds);
        let link = if link.sides == 0 { None } else { Some(Renumbering::of(link)) };
        Term { row: rows.get(self.index as usize), link, weight: way.weight }
    }
}

/// The making of the rows whose profiles are among `targets`.
pub(super) struct Piece<'a, 'p> {
    pub(super) source: &'a Layer,
    pub(super) stride: &'a Stride,
    pub(super) window: Window,
    pub(super) targets: Range<Profile>,
    pub(super) worker: &'a mut Worker<'p>,
}

impl Kernel for Piece<'_, '_> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(mut self, _: impl Sieve) -> Result<(), Halt> {
        let sources = self.sources()?;
        let (runs, len) = self.find_edges(&sources);
        let Worker { adder, writer, edges, profiles: targets } = self.worker;
        let edges = &edges[..len];
        targets.clear();
        targets.extend(edges.iter().map(|edge| edge.target));
        targets.dedup();
        self.stride.step.outlook.keep_hopeful(targets);
        let (mut edges, mut terms) = (edges.iter().peekable(), Vec::new());
        for &target in &*targets {
            terms.clear();
            while edges.next_if(|edge| edge.target < target).is_some() {}
            while let Some(edge) = edges.next_if(|edge| edge.target == target) {
                terms.push(edge.term(&runs));
            }
            let start = writer.words.len();
            if let [Term { row, link: None, weight: 1 }] = terms[..] {
                writer.words.extend_from_slice(&row.words[..row.head.words()]);
                adder.peak |= self.source.peak;
                writer.push(target, row.head, start)?;
            } else if let Some(head) = adder.add(&terms, target.states(), &mut writer.words)? {
                writer.push(target, head, start)?;
            }
        }
        writer.seal()
    }
}

/// The reverse of a piece: it carries the completions of its rows back to their sources.
pub(super) struct Retreat<'a, 'p> {
    pub(super) piece: Piece<'a, 'p>,
    pub(super) next: &'a Layer,
    /// Those that take each way.
    pub(super) tours: &'a mut [u64],
}

impl Kernel for Retreat<'_, '_> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> Result<(), Halt> {
        let Self { mut piece, next, tours } = self;
        let sources = piece.sources()?;
        let (runs, len) = piece.find_edges(&sources);
        let Worker { adder, writer: Writer { pager, .. }, edges, .. } = piece.worker;
        let mut edges = edges[..len].iter().peekable();
        for chunk in next.open(&piece.targets, pager)? {
            let (rows, mut completions) = (chunk.rows(), chunk.completions(pager)?);
            for (index, target) in rows.among(piece.targets.clone()) {
                adder.spread(rows.get(index), completions.of(index))?;
                while edges.next_if(|edge| edge.target < target).is_some() {}
                while let Some(edge) = edges.next_if(|edge| edge.target == target) {
                    // A thread that has a source's lock waits for no other, so none waits for ever.
                    let (source, way) = &sources[edge.run as usize];
                    let mut sums = source.completions(pager)?;
                    let own = adder.carry_back(edge.term(&runs), sums.of(edge.index as usize));
                    tours[*way] = tours[*way].wrapping_add(own);
                }
            }
        }
        Ok(())
    }
}

impl<'a> Piece<'a, '_> {
    /// Whether a way leads from a profile, if at all, to one before `bound`.
    #[inline(always)]
    fn is_before(&self, way: &Way, own: Profile, bound: Profile) -> bool {
        let step = &self.stride.step;
        (step.links_in(own), step.rest(own).with(way.adds)) < (way.links, bound)
    }

    /// The chunks that each way leads from, with its place among the ways.
    fn sources(&self) -> Result<Vec<(OpenChunk, usize)>, Halt> {
        let (chunks, Range { start, end }) = (&self.source.chunks, self.targets.clone());
        let sources = |(place, way): (usize, &'a Way)| {
            let first = chunks.partition_point(|chunk| self.is_before(way, chunk.span[1], start));
            let own = chunks[first..].iter();
            let own = own.take_while(move |chunk| self.is_before(way, chunk.span[0], end));
            own.map(move |chunk| Ok((chunk.open(self.worker.writer.pager)?, place)))
        };
        self.stride.ways.iter().enumerate().flat_map(sources).try_collect()
    }

    /// Writes the worker's edges from those, in order, and gives their runs and their number.
    #[inline(always)]
    fn find_edges<'s>(&mut self, sources: &'s [(OpenChunk, usize)]) -> (Vec<Run<'s>>, usize)
    where
        'a: 's,
    {
        let runs = sources.iter().map(|(chunk, way)| (chunk.rows(), &self.stride.ways[*way]));
        let runs = runs.collect_vec();
        let (step, window, mut len) = (&self.stride.step, self.window, 0);
        for (&(Rows { profiles, .. }, way), run) in runs.iter().zip(0..) {
            let [from, to] = [self.targets.start, self.targets.end].map(|bound| {
                profiles.partition_point(|&own| self.is_before(way, Profile(own), bound))
            });
            let Worker { edges, profiles: rests, .. } = &mut *self.worker;
            step.rests(profiles[from..to].iter().map(|&own| Profile(own)), rests);
            edges.resize(edges.len().max(len + rests.len()), Edge::default());
            let (edges, Way { adds, barred, .. }) = (&mut edges[..], *way);
            // Each edge is kept or overwritten, so that no branch can be mispredicted.
            for (rest, index) in rests.iter().zip(from as u32..) {
                let target = rest.with(adds);
                edges[len] = Edge { target, run, index };
                len += usize::from((rest.0 & barred == 0) & window.admits(target));
            }
        }
        // Each way's edges are in order already, which this sort makes use of.
        self.worker.edges[..len].sort_by_key(|edge| edge.target);
        (runs, len)
    }
}
