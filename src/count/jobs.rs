//! A question as jobs for the sweep, and their sums as its counts. The jobs of a long board can
//! count the shorter ones on the way.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use num_bigint::BigUint;

use super::counts::Counts;
use super::rows::{By, Rows};
use crate::board::{Board, Images, Link, Square, classes, orbit};
use crate::engine::sweep::{Ends, Job, Modulus, Sums};
use crate::graph::order::sweep::Heading;
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// The jobs that answer one question.
pub(super) struct Jobs {
    pub(super) rows: Rows,
    pub(super) jobs: Vec<Job>,
    shape: Shape,
    /// Each start and end of the tours that close by a used link, which the paths of an anchored job
    /// lack. If there are any, the first job counts the cycles.
    closings: Vec<(Square, Square)>,
}

/// How the paths from different starts share sweeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Starts {
    /// Even one class of starts is read from a job of all the paths, which keeps the symmetries.
    All,
    /// Two classes or more are.
    Together,
    /// Each has a job of its own, which takes less memory.
    Apart,
}

/// What the jobs count.
enum Shape {
    /// The cycles, and then unless only closed tours are wanted, those through each avoided link and
    /// the paths: all of them, or those from each of these classes of starts in turn.
    Free(Vec<Vec<Square>>),
    /// From a square that every tour ends on, or that all have reached: the paths that make an
    /// open tour, and then those that make a closed one.
    Anchored,
    /// From that square, the paths to each other one.
    EachOther,
    /// The same from one square of each class of starts, with symmetries that map it onto the others.
    EachPair(Vec<Images>),
    /// For each class of links in turn, the tours that use its first. Then all the tours.
    EachLink(Vec<(Vec<Link>, Jobs)>),
}

impl Jobs {
    /// The question must leave two squares or more to search, counting the piece's own.
    pub(super) fn new(rows: &Rows, starts: Starts) -> Result<Self, Error> {
        let (question, board, by) = (&rows.question, rows.question.board(), rows.by);
        let is_anchored = question.played().is_some() || question.end().is_some();
        let (shape, mut jobs) = if by == By::Move {
            each_link(question, starts)?
        } else if by == By::Ends && !is_anchored {
            let motions = board.some_symmetries();
            let from = |class: &Vec<Square>| question.with_any_opening().with_starts([class[0]]);
            let starts = classes(board, &motions, question.starts());
            let jobs =
                starts.iter().map(|class| each_other(&from(class)?)).collect::<Result<_, _>>()?;
            (Shape::EachPair(motions), jobs)
        } else if !is_anchored {
            free(question, by, starts).map(|(classes, jobs)| (Shape::Free(classes), jobs))?
        } else if by == By::Board || by == By::Start && question.played().is_some() {
            let of_kind = |kind: Kind| {
                let question = question.clone().with_kind(kind);
                played_cycles(&question).map_or_else(|| anchored(&question), Ok)
            };
            let kinds = [Kind::Open, Kind::Closed].into_iter();
            let wanted = kinds.filter(|&kind| [Kind::All, kind].contains(&question.kind()));
            (Shape::Anchored, wanted.map(of_kind).collect::<Result<_, _>>()?)
        } else {
            (Shape::EachOther, vec![each_other(question)?])
        };
        let has_anchor = !matches!(shape, Shape::Free(_) | Shape::EachLink(_));
        let closings = if has_anchor { closings(question) } else { Vec::new() };
        jobs.splice(..0, closings.first().map(|_| Job::new(board, None)));
        Ok(Self { rows: rows.clone(), jobs, shape, closings })
    }

    /// For each job, a later one that is the same but for a link that this one uses, if there is any.
    pub(super) fn narrowings(&self) -> Vec<Option<(usize, Link)>> {
        let Shape::EachLink(each) = &self.shape else { return vec![None; self.jobs.len()] };
        let wholes = self.jobs.len() - each[each.len() - 1].1.jobs.len()..self.jobs.len();
        let narrowing = |job: &Job, link: Link| {
            let narrows = |&whole: &usize| {
                let Job { board, ends, .. } = &self.jobs[whole];
                board.links().contains(&link)
                    && *job == Job::new(&board.clone().marked([link], []), ends.clone())
            };
            Some((wholes.clone().find(narrows)?, link))
        };
        let links = each.iter().flat_map(|(links, own)| own.jobs.iter().map(|_| links.first()));
        self.jobs.iter().zip(links).map(|(job, link)| narrowing(job, *link?)).collect()
    }

    /// The counts, from the sums of each job. With a modulus, both are right only modulo that.
    pub(super) fn counts(&self, sums: &[Sums], modulus: Option<Modulus>) -> Counts {
        let question = &self.rows.question;
        let (cycles, sums) = sums.split_at(self.closings.len().min(1));
        let jobs = self.jobs.get(cycles.len()..).unwrap_or_default();
        let closed = self.closings.iter().map(|&ends| (ends, cycles[0].total.clone()));
        match &self.shape {
            Shape::Free(classes) => self.free_counts(classes, sums, modulus),
            Shape::Anchored => {
                // Where one kind is asked for, the other is dropped.
                let mut tours = [&sums[0], &sums[sums.len() - 1]].map(|sums| sums.total.clone());
                closed.for_each(|(_, cycles)| tours[1] += cycles);
                match question.played() {
                    Some(_) => Counts::from_starts(question, |_| tours.clone()),
                    None => Counts::from_totals(question, tours),
                }
            }
            Shape::EachOther => {
                let ends = |(other, paths): (Square, &BigUint)| match question.played() {
                    Some(played) => ((played.start(), other), paths.clone()),
                    None => ((other, question.end().unwrap_or(other)), paths.clone()),
                };
                Counts::from_ends(
                    question,
                    by_square(&jobs[0], &sums[0]).map(ends).chain(closed).collect(),
                )
            }
            Shape::EachPair(motions) => {
                let by_ends = self.by_ends(motions, jobs, sums).into_iter();
                Counts::from_ends(question, by_ends.chain(closed).collect())
            }
            Shape::EachLink(each) => {
                let (mut sums, mut by_move, mut all) = (sums, BTreeMap::new(), Default::default());
                for (links, own) in each {
                    let counts =
                        own.counts(sums.split_off(..own.jobs.len()).unwrap_or_default(), modulus);
                    by_move
                        .extend(links.iter().map(|&link| (link, counts.tours().total().clone())));
                    all = counts.tours().both();
                }
                Counts::from_totals(question, all).with_moves(|link| by_move[&link].clone())
            }
        }
    }

    fn free_counts(
        &self,
        classes: &[Vec<Square>],
        sums: &[Sums],
        modulus: Option<Modulus>,
    ) -> Counts {
        let (question, closed) = (&self.rows.question, &sums[0].total * 2_u8);
        let board = question.board();
        let (walls, paths) = sums[1..].split_at(board.avoided().count().min(sums.len() - 1));
        // The paths from a square that are no open tours: those that an avoided link would close, and
        // each cycle by each of its links there that is not used.
        let shut = |start: Square| {
            let own = board.avoided().zip(walls).filter(|(link, _)| link.contains(&start));
            let free = 2_usize.saturating_sub(board.used_from(start).count());
            own.map(|(_, wall)| &wall.total).sum::<BigUint>() + &sums[0].total * free
        };
        let open = |all: &BigUint, shut: BigUint| Modulus::difference(modulus, all, &shut);
        match paths {
            [] if self.rows.by == By::Board => {
                Counts::from_totals(question, [BigUint::ZERO, closed * question.starts().count()])
            }
            [] => Counts::from_starts(question, |_| [BigUint::ZERO, closed.clone()]),
            [paths] if classes.is_empty() => {
                let open = open(&(&paths.total * 2_u8), board.squares().map(shut).sum());
                Counts::from_totals(question, [open, closed * board.square_count()])
            }
            paths => {
                let by_class = paths.iter().flat_map(|sums| match &sums.by_class[..] {
                    [] => std::slice::from_ref(&sums.total),
                    several => several,
                });
                let all: BTreeMap<Square, &BigUint> = spread(classes, by_class).collect();
                Counts::from_starts(question, |start| {
                    [open(all[&start], shut(start)), closed.clone()]
                })
            }
        }
    }

    /// Carries each job's paths from its anchor to every square that the motions reach from there.
    fn by_ends(
        &self,
        motions: &[Images],
        jobs: &[Job],
        sums: &[Sums],
    ) -> BTreeMap<(Square, Square), BigUint> {
        let (board, mut by_ends) = (self.rows.question.board(), BTreeMap::new());
        let (starts, mut unreached): (Vec<Square>, _) =
            (self.rows.question.starts().collect(), board.square_set());
        for (job, sums) in jobs.iter().zip(sums) {
            let anchor =
                job.ends.iter().filter_map(|ends| ends.anchor).filter(|&a| unreached.remove(a));
            let mut fresh: Vec<_> =
                anchor.map(|start| (start, Vec::from_iter(by_square(job, sums)))).collect();
            while let Some((start, row)) = fresh.pop() {
                for motion in motions.iter().filter(|motion| unreached.remove(motion[start])) {
                    let image = row.iter().map(|&(end, paths)| (motion[end], paths));
                    fresh.push((motion[start], image.collect()));
                }
                if starts.binary_search(&start).is_ok() {
                    by_ends
                        .extend(row.into_iter().map(|(end, paths)| ((start, end), paths.clone())));
                }
            }
        }
        by_ends
    }
}

/// The jobs of a question without played moves or an end, after the classes that they count. A
/// cycle passes every square, so every start has as many closed tours.
fn free(
    question: &Question,
    by: By,
    starts: Starts,
) -> Result<(Vec<Vec<Square>>, Vec<Job>), Error> {
    let (board, cycles) = (question.board(), Job::new(question.board(), None));
    let paths = || Job::paths(board);
    if question.kind() == Kind::Closed {
        return Ok((Vec::new(), vec![cycles]));
    }
    let through = |wall: Link| {
        let others = board.avoided().filter(|&other| other != wall);
        Job::new(&board.unmarked().marked(board.used().chain([wall]), others), None)
    };
    let cycles = [cycles].into_iter().chain(board.avoided().map(through));
    if by == By::Board && !question.has_chosen_starts() && starts != Starts::Apart {
        return Ok((Vec::new(), cycles.chain([paths()]).collect()));
    }
    let classes = classes(board, &board.some_symmetries(), question.starts());
    if starts == Starts::All || starts == Starts::Together && classes.len() > 1 {
        let shared = Job { classes: classes.clone(), ..paths() };
        return Ok((classes, cycles.chain([shared]).collect()));
    }
    let from = |class: &Vec<Square>| {
        let others = board.squares().filter(|&other| other != class[0]).collect();
        Job::new(board, Some(Ends { anchor: Some(class[0]), others }))
    };
    let jobs = cycles.chain(classes.iter().map(from)).collect();
    Ok((classes, jobs))
}

/// The jobs of each class of links under the symmetries that keep the question, and its own.
fn each_link(question: &Question, starts: Starts) -> Result<(Shape, Vec<Job>), Error> {
    let (board, mut each) = (question.board(), Vec::new());
    let is_whole = !question.has_chosen_starts() && question.end().is_none();
    let symmetries = if is_whole { board.some_symmetries() } else { Vec::new() };
    let totals = |question: &Question| Jobs::new(&Rows::new(question, By::Board), starts);
    let mut left = BTreeSet::from_iter(board.links());
    let images = |[one, other]: Link| {
        symmetries.iter().map(move |own| [own[one].min(own[other]), own[one].max(own[other])])
    };
    while let Some(&first) = left.first() {
        let class = orbit(first, images, |link| left.remove(link));
        each.push((class, totals(&question.on(board.clone().marked([first], []))?)?));
    }
    each.push((Vec::new(), totals(question)?));
    let jobs = each.iter().flat_map(|(_, own)| own.jobs.clone()).collect();
    Ok((Shape::EachLink(each), jobs))
}

/// Each start and end that a used link joins. Once a move is played, the ends that the question
/// admits see to that.
fn closings(question: &Question) -> Vec<(Square, Square)> {
    let (board, has_left) =
        (question.board(), question.played().is_some_and(|own| own.squares().len() > 1));
    let ends = |start: Square| board.used_from(start).map(move |end| (start, end));
    let all = question.starts().take_while(|_| board.has_marks() && !has_left).flat_map(ends);
    all.filter(|&(start, end)| board.closes(start, end) && question.admits(start, end)).collect()
}

/// The closed tours that begin with some moves are the cycles that use them, which need no hub.
fn played_cycles(question: &Question) -> Option<Job> {
    let (board, played) = (question.board(), question.played()?.squares());
    let is_possible =
        question.end().is_none_or(|end| board.closes(played[0], end) && !played.contains(&end));
    let squares = question.end().into_iter().chain(played.iter().copied());
    let marked =
        || board.clone().marked(squares.tuple_windows().map(|(one, other)| [one, other]), []);
    (question.kind() == Kind::Closed && played.len() > 1 && is_possible)
        .then(|| Job::new(&marked(), None))
}

/// The paths from the end of the played moves, from the one start, or else back from the end.
fn anchored(question: &Question) -> Result<Job, Error> {
    let first = question.first_start();
    let prefix = question.prefix(first);
    let board = question.board().clone().with_holes(prefix[..prefix.len() - 1].iter().copied())?;
    let (anchor, mut others): (Square, Vec<Square>) = match question.end() {
        Some(end) if question.played().is_none() => {
            (end, question.starts().filter(|&s| question.admits(s, end)).collect())
        }
        _ => (
            prefix[prefix.len() - 1],
            board.squares().filter(|&end| question.admits(first, end)).collect(),
        ),
    };
    others.retain(|&other| other != anchor);
    Ok(Job::new(&board, Some(Ends { anchor: Some(anchor), others })))
}

/// The same, by the other end.
fn each_other(question: &Question) -> Result<Job, Error> {
    let job = anchored(question)?;
    let classes = job.ends.iter().flat_map(|ends| &ends.others).map(|&other| vec![other]).collect();
    Ok(Job { classes, ..job })
}

/// The paths that end on each square of a job's classes.
fn by_square<'a>(job: &'a Job, sums: &'a Sums) -> impl Iterator<Item = (Square, &'a BigUint)> {
    spread(&job.classes, sums.by_class.iter())
}

/// Each member of each class, with the number of its class.
fn spread<'a>(
    classes: &'a [Vec<Square>],
    numbers: impl Iterator<Item = &'a BigUint>,
) -> impl Iterator<Item = (Square, &'a BigUint)> {
    classes
        .iter()
        .zip(numbers)
        .flat_map(|(class, number)| class.iter().map(move |&square| (square, number)))
}

/// Jobs that count several questions, and how each question reads their sums.
pub(super) struct Nest {
    /// Those of the last question.
    pub(super) jobs: Jobs,
    pub(super) questions: Vec<Jobs>,
}

impl Nest {
    /// The nest of the totals, if each question is the last one as far as some line, and is
    /// longer than the one before.
    pub(super) fn new(
        questions: &[Question],
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Error> {
        let [first, .., last] = questions else { return Ok(None) };
        let grows = questions.is_sorted_by_key(|question| question.board().square_count());
        let Some(heading) = heading(first.board(), last.board()).filter(|_| grows) else {
            return Ok(None);
        };
        let totals =
            |question: &Question| Jobs::new(&Rows::new(question, By::Board), Starts::Together);
        let mut nest = Self { jobs: totals(last)?, questions: Vec::new() };
        for question in questions {
            watcher.carry_on()?;
            let mut own = totals(question)?;
            let heads = std::mem::take(&mut own.jobs);
            if heads.len() != nest.jobs.jobs.len() {
                return Ok(None);
            }
            for (head, whole) in heads.iter().zip(&mut nest.jobs.jobs) {
                if !is_head(head, whole, heading) {
                    return Ok(None);
                }
                whole.heads.get_or_insert((heading, Vec::new())).1.push(head.board.square_count());
            }
            nest.questions.push(own);
        }
        Ok(Some(nest))
    }
}

/// The heading that takes `first` as the beginning of `last`, unless a sweep with it would be the wider one.
fn heading(first: &Board, last: &Board) -> Option<Heading> {
    let (rows, cols, wrap) = (last.rows(), last.cols(), last.wrap());
    if last.is_graph() || first.is_graph() {
        None
    } else if first.cols() == cols {
        (rows >= cols && !wrap.joins_rows()).then_some(Heading::Up)
    } else {
        (first.rows() == rows && cols >= rows && !wrap.joins_cols()).then_some(Heading::Right)
    }
}

/// Whether `head` is the bottom rows or the left columns of `whole`, and wants only a total.
fn is_head(head: &Job, whole: &Job, heading: Heading) -> bool {
    let (small, large) = (&head.board, &whole.board);
    let is_alike = (small.piece(), small.wrap(), small.is_graph())
        == (large.piece(), large.wrap(), false)
        && match heading {
            Heading::Up => small.cols() == large.cols() && small.rows() <= large.rows(),
            _ => small.rows() == large.rows() && small.cols() <= large.cols(),
        };
    let moved = |square: Square| {
        let row = square.row().checked_sub(large.rows() - small.rows())?;
        Some(Square::new(row, square.col())).filter(|&moved| small.encloses(moved))
    };
    let moved_ends = |ends: &Ends| Ends {
        anchor: ends.anchor.map(|anchor| moved(anchor).unwrap_or(Square::new(u16::MAX, 0))),
        others: ends.others.iter().copied().filter_map(moved).collect(),
    };
    let moved_link = |[one, other]: Link| Some([moved(one)?, moved(other)?]);
    is_alike
        && large.used().map(moved_link).eq(small.used().map(Some))
        && large.avoided().filter_map(moved_link).eq(small.avoided())
        && head.classes.is_empty()
        && large.holes().filter_map(moved).eq(small.holes())
        && whole.ends.as_ref().map(moved_ends) == head.ends
}
