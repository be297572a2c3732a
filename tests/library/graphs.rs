//! Graphs, and links to use or avoid, against a judge that tries every order of the vertices.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use destrier::{
    BigUint, Board, By, Checkpoint, Counter, Engine, Error, Kind, Link, Lister, Question, Rule,
    Sampler, Shard, Square, Unwatched, merge,
};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::{by_ends, cases, listed, seeded, small, total};
use crate::samples::assert_fair;
use crate::sweep::{across, sweep};

type Tour = Vec<Square>;

fn vertex(index: usize) -> Square {
    Square::new(0, index as u16)
}

fn sorted([one, other]: Link) -> Link {
    [one.min(other), one.max(other)]
}

/// A question, with its tours as they were found without the library.
#[derive(Debug)]
struct Case {
    question: Question,
    /// With those that are avoided.
    links: BTreeSet<Link>,
    /// In ascending order.
    tours: Vec<Tour>,
    symmetries: Vec<BTreeMap<Square, Square>>,
}

fn is_closed(links: &BTreeSet<Link>, tour: &[Square]) -> bool {
    tour.len() > 2 && links.contains(&sorted([tour[0], tour[tour.len() - 1]]))
}

fn taken(links: &BTreeSet<Link>, tour: &[Square]) -> BTreeSet<Link> {
    let round = tour.iter().chain(is_closed(links, tour).then(|| &tour[0]));
    round.tuple_windows().map(|(&one, &other)| sorted([one, other])).collect()
}

impl Case {
    /// Marks some links. Most are as one of the tours has them, so that some tours are left.
    fn marked(mut self, dice: &[Index]) -> Self {
        let played = self.question.played().map(|own| own.squares().to_vec());
        let (mut used, mut avoided) = (BTreeSet::new(), BTreeSet::new());
        let (links, tour) = (
            Vec::from_iter(&self.links),
            self.tours.get(dice[0].index(1 << 20) % self.tours.len().max(1)),
        );
        for two in dice[2..].chunks(2).take(if links.is_empty() { 0 } else { dice[1].index(5) }) {
            let link = **two[0].get(&links);
            let is_played = played
                .iter()
                .flat_map(|own| own.windows(2))
                .any(|own| sorted([own[0], own[1]]) == link);
            let is_used = tour.is_some_and(|tour| taken(&self.links, tour).contains(&link))
                != (two[1].index(6) == 0);
            if !used.contains(&link) && !avoided.contains(&link) {
                if is_used || is_played { &mut used } else { &mut avoided }.insert(link);
            }
        }
        self.tours.retain(|tour| {
            taken(&self.links, tour).is_superset(&used)
                && taken(&self.links, tour).is_disjoint(&avoided)
        });
        self.symmetries.retain(|map| {
            [&used, &avoided]
                .iter()
                .all(|set| set.iter().all(|link| set.contains(&sorted(link.map(|end| map[&end])))))
        });
        let old = &self.question;
        let board = old.board().clone().with_used(used).unwrap().with_avoided(avoided).unwrap();
        let question = Question::new(board).with_kind(old.kind());
        let question = match played {
            Some(played) => question.with_played(played).unwrap(),
            None if old.has_chosen_starts() => question.with_starts(old.starts()).unwrap(),
            None => question,
        };
        Self {
            question: old.end().into_iter().try_fold(question, Question::with_end).unwrap(),
            ..self
        }
    }

    fn assert_counts(&self) {
        let question = &self.question;
        let count =
            |counter: &Counter, by| counter.clone().by(by).count(question, &Unwatched).unwrap();
        let ends = self.tours.iter().map(|tour| (tour[0], tour[tour.len() - 1])).counts();
        let ends = Vec::from_iter(
            ends.into_iter().map(|((start, end), tours)| (start, end, tours as u64)).sorted(),
        );
        let moves = self.tours.iter().flat_map(|tour| taken(&self.links, tour)).counts();
        let closed = self.tours.iter().filter(|tour| is_closed(&self.links, tour)).count() as u64;
        let engines =
            [Engine::Auto, Engine::Walk, Engine::Naive].map(|own| Counter::new().with_engine(own));
        let sweeps = [
            across(),
            sweep().with_folds(true).with_tiny_parts(),
            across().with_residues(16, Duration::MAX),
        ];
        for (counter, by) in
            iproduct!(engines.iter().chain(&sweeps), [By::Board, By::Start, By::Ends, By::Move])
        {
            let (counts, label) = (
                count(counter, by),
                format!("{by} {counter:?} {:#} {question:?}", question.board()),
            );
            assert_eq!(
                (total(&counts), counts.tours().closed().map_or(0, small)),
                (self.tours.len() as u64, closed),
                "{label}"
            );
            for (start, tours) in counts.by_start() {
                assert_eq!(
                    small(tours.total()),
                    self.tours.iter().filter(|own| own[0] == start).count() as u64,
                    "{label}"
                );
            }
            match by {
                By::Start => assert_eq!(counts.by_start().count(), question.starts().count()),
                By::Ends => assert_eq!(by_ends(&counts), ends, "{label}"),
                By::Move => {
                    let free = self
                        .links
                        .iter()
                        .filter(|link| !question.board().avoided().contains(*link));
                    let wanted =
                        free.map(|&link| (link, moves.get(&link).map_or(0, |&own| own as u64)));
                    assert_eq!(
                        counts.by_move().map(|(link, own)| (link, small(own))).collect_vec(),
                        wanted.collect_vec(),
                        "{label}"
                    );
                }
                _ => {}
            }
        }
    }

    fn assert_tours(&self) {
        let (question, label) =
            (&self.question, format!("{:#} {:?}", self.question.board(), self.question));
        assert_eq!(listed(&Lister::new(), question), self.tours, "{label}");
        let solution = destrier::solve(question, &Rule::new(), &Unwatched).unwrap();
        let is_right = solution.tour().map_or(self.tours.is_empty(), |own| {
            self.tours.iter().any(|tour| tour == own.squares())
        });
        assert!(is_right, "{solution:?} {label}");
        let drawn = Sampler::new(1)
            .sample(question, (20 * self.tours.len()).clamp(1, 1500), &Unwatched)
            .unwrap();
        assert_eq!(drawn.is_empty(), self.tours.is_empty(), "{label}");
        let shares = self.tours.iter().map(|tour| (tour.clone(), 1.0)).collect();
        assert_fair(&shares, drawn.iter().map(|own| own.squares().to_vec()).collect(), &label);
        if let Some(played) = question.played().map(|own| own.squares().len()) {
            for (next, can_finish) in destrier::hint(question, &Unwatched).unwrap().moves() {
                assert_eq!(
                    can_finish,
                    Some(self.tours.iter().any(|own| own[played] == next)),
                    "{label}"
                );
            }
        }
        if let Some(clue) =
            self.tours.first().map(|tour| (tour.len() / 2 + 1, tour[tour.len() / 2]))
        {
            let fitting = self.tours.iter().filter(|tour| tour[clue.0 - 1] == clue.1).cloned();
            assert_eq!(
                listed(&Lister::new(), &question.clone().with_clues([clue]).unwrap()),
                fitting.collect_vec(),
                "{label}"
            );
        }
    }

    /// A tour of more than two squares is known by its links, whatever its start and its direction.
    fn assert_classes(&self) {
        let (mut seen, mut wanted) = (BTreeSet::new(), BTreeMap::<_, u64>::new());
        for tour in &self.tours {
            let own = taken(&self.links, tour);
            if !seen.contains(&own) {
                let image = |map: &BTreeMap<Square, Square>| {
                    BTreeSet::from_iter(own.iter().map(|link| sorted(link.map(|end| map[&end]))))
                };
                let order = self.symmetries.iter().map(image).filter(|image| *image == own).count();
                *wanted.entry((order, is_closed(&self.links, tour))).or_default() += 1;
                seen.extend(self.symmetries.iter().map(image));
            }
        }
        let (counts, mut found) = (
            Counter::new().by(By::Symmetry).count(&self.question, &Unwatched).unwrap(),
            BTreeMap::new(),
        );
        for (symmetry, classes) in counts.by_symmetry() {
            for (is_closed, classes) in [(false, classes.open()), (true, classes.closed())] {
                classes.filter(|own| own.bits() > 0).inspect(|own| {
                    *found.entry((symmetry.order, is_closed)).or_default() += small(own)
                });
            }
        }
        assert_eq!(found, wanted, "{:#} {:?}", self.question.board(), self.question);
        assert_eq!(listed(&Lister::new().distinct(), &self.question).len() as u64, total(&counts));
    }
}

fn of_graph(count: usize, links: BTreeSet<Link>, kind: Kind, dice: &[Index]) -> Case {
    let places = links.iter().map(|link| link.map(|end| usize::from(end.col())).into());
    let whole = Question::new(
        Board::of_graph("g", (0..count).map(|own| format!("v {own}")), places).unwrap(),
    );
    let orders = || (0..count).map(vertex).permutations(count);
    let is_path =
        |order: &Tour| order.windows(2).all(|two| links.contains(&sorted([two[0], two[1]])));
    let mut tours = orders().filter(is_path).collect_vec();
    let model = if tours.is_empty() { vec![vertex(0)] } else { dice[0].get(&tours).clone() };
    let question = match dice[1].index(5) {
        0 => whole.with_starts([model[0], vertex(dice[2].index(count))]).unwrap(),
        1 => whole.with_played(model[..=dice[2].index(model.len())].to_vec()).unwrap(),
        _ => whole,
    };
    let ending =
        question.clone().with_end(model[model.len() - 1]).ok().filter(|_| dice[3].index(5) == 0);
    let question = ending.unwrap_or(question).with_kind(kind);
    tours.retain(|tour| {
        question.starts().contains(&tour[0])
            && question.played().is_none_or(|played| tour.starts_with(played.squares()))
            && question.end().is_none_or(|end| end == tour[count - 1])
            && kind != if is_closed(&links, tour) { Kind::Open } else { Kind::Closed }
    });
    let keeps = |order: &Tour| {
        links
            .iter()
            .all(|link| links.contains(&sorted(link.map(|end| order[usize::from(end.col())]))))
    };
    let symmetries =
        orders().filter(keeps).map(|order| (0..count).map(vertex).zip(order).collect()).collect();
    Case { question, links, tours, symmetries }
}

fn dice() -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 50)
}

/// They have from no links to all, and every third is the same from each vertex.
fn graphs() -> impl Strategy<Value = Case> {
    (1..=7_usize, select(vec![Kind::All, Kind::All, Kind::Open, Kind::Closed]), dice()).prop_map(
        |(count, kind, dice)| {
            let (density, is_round) = (2 + dice[4].index(7), dice[5].index(3) == 0);
            let pairs = (0..count)
                .array_combinations()
                .map(|[one, other]| (one, other))
                .enumerate()
                .filter(|&(index, (one, other)): &(usize, (usize, usize))| {
                    dice[20 + if is_round { (other - one).min(count + one - other) } else { index }]
                        .index(9)
                        < density
                });
            of_graph(
                count,
                pairs.map(|(_, (one, other))| [vertex(one), vertex(other)]).collect(),
                kind,
                &dice,
            )
            .marked(&dice[6..])
        },
    )
}

fn boards() -> impl Strategy<Value = Case> {
    (cases(), dice()).prop_map(|((judge, question), dice)| {
        let pairs =
            judge.squares.iter().copied().array_combinations().map(|[one, other]| (one, other));
        let links =
            pairs.filter(|&(one, other)| judge.is_move(one, other)).map(Link::from).collect();
        Case {
            question,
            links,
            tours: judge.tours(),
            symmetries: judge.symmetries().into_iter().collect(),
        }
        .marked(&dice)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_engine_counts_as_the_judge_does(case in prop_oneof![3 => graphs(), 1 => boards()]) {
        case.assert_counts();
    }

    #[test]
    fn the_tours_are_those_of_the_judge(case in prop_oneof![2 => graphs(), 1 => boards()]) {
        case.assert_tours();
    }

    #[test]
    fn so_are_the_classes_of_each_symmetry(case in prop_oneof![graphs(), boards()]) {
        case.assert_classes();
    }
}

/// Its vertices are the tuples below these sides, in an order that says nothing.
fn shuffled(sides: &[usize], is_link: impl Fn(Vec<usize>) -> bool) -> Question {
    let all = sides.iter().map(|&side| 0..side).multi_cartesian_product().zip(1_u64..);
    let all = all
        .sorted_by_key(|(_, index)| index.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        .map(|(own, _)| own)
        .collect_vec();
    let gaps = |&(one, other): &(usize, usize)| {
        all[one].iter().zip(&all[other]).map(|(a, b)| a.abs_diff(*b)).collect()
    };
    let links = (0..all.len())
        .array_combinations()
        .map(|[one, other]| (one, other))
        .filter(|pair| is_link(gaps(pair)));
    Question::new(Board::of_graph("g", 0..all.len(), links).unwrap())
}

fn grid(sides: &[usize]) -> Question {
    shuffled(sides, |gaps| gaps.iter().sum::<usize>() == 1)
}

#[test]
fn graphs_in_any_order_have_their_published_cycles() {
    let rook = |side| shuffled(&[side; 2], |gaps| gaps.contains(&0));
    for (question, cycles, source) in [
        (grid(&[2; 4]), 1344_u64, "OEIS A066037"),
        (grid(&[2; 5]), 906_545_760, "OEIS A066037"),
        (grid(&[10; 2]), 467_260_456_608, "OEIS A003763"),
        (
            shuffled(&[7; 2], |gaps| gaps.iter().max() == Some(&1)),
            1_622_043_117_414_624,
            "OEIS A140519",
        ),
        (rook(4), 284_112, "OEIS A269561"),
        (shuffled(&[6, 8], |gaps| gaps[0] * gaps[1] == 2), 55_488_142, "OEIS A175881"),
    ] {
        let counts = Counter::new().count(&question.with_kind(Kind::Closed), &Unwatched).unwrap();
        assert_eq!(counts.cycles(), Some(&cycles.into()), "{source}");
    }
}

#[test]
fn a_shuffled_graph_has_about_as_few_states_as_its_board() {
    let states = |question: Question| {
        across()
            .by(By::Board)
            .forecast(&[question.with_kind(Kind::Closed)], &Unwatched)
            .unwrap()
            .states
            .unwrap()
    };
    for [rows, cols] in [[6, 10], [5, 30]] {
        let graph = states(shuffled(&[rows, cols], |gaps| gaps[0] * gaps[1] == 2));
        assert!(
            graph < 2 * states(Question::new(Board::new(rows as u16, cols as u16).unwrap())),
            "{rows}x{cols}"
        );
    }
}

fn census(question: &Question) -> Vec<(&'static str, usize, u64)> {
    let counts = Counter::new().by(By::Symmetry).count(question, &Unwatched).unwrap();
    counts
        .by_symmetry()
        .map(|(own, classes)| (own.name, own.order, small(classes.total())))
        .collect()
}

#[test]
fn symmetric_tours_are_as_published() {
    let of = |board: &str, kind| census(&Question::new(board.parse().unwrap()).with_kind(kind));
    // G. P. Jelliss, mayhematics.com/t/6a.htm
    assert_eq!(
        of("6x6", Kind::Closed),
        [("none", 1, 1223), ("half turn", 2, 17), ("quarter turn", 4, 5)]
    );
    // OEIS A328340
    for (cols, classes) in [(3, 2), (5, 3), (7, 17), (9, 112), (11, 620), (13, 2821), (15, 13805)] {
        assert_eq!(
            of(&format!("4x{cols}"), Kind::Open)[1..].iter().map(|own| own.2).sum::<u64>(),
            classes
        );
    }
    // The 1,344 cycles of the 4-cube are nine classes: E. N. Gilbert, Gray codes and paths on the n-cube (1958).
    assert_eq!(
        census(&grid(&[2; 4]).with_kind(Kind::Closed)).iter().map(|own| own.2).sum::<u64>(),
        9
    );
}

#[test]
fn the_classes_of_a_long_board_add_up_to_its_tours() {
    for board in ["3x30", "4x21", "6x12 piece=wazir", "3x24 piece=king"] {
        let question = Question::new(board.parse().unwrap());
        let classes = Counter::new().distinct().count(&question, &Unwatched).unwrap();
        let cycles = classes
            .by_symmetry()
            .map(|(own, classes)| classes.closed().unwrap() * 4_u8 / own.order);
        let paths =
            classes.by_symmetry().map(|(own, classes)| classes.open().unwrap() * 8_u8 / own.order);
        let plain = Counter::new().by(By::Board).count(&question, &Unwatched).unwrap();
        assert_eq!(
            (Some(&cycles.sum::<BigUint>()), Some(&paths.sum())),
            (plain.cycles(), plain.tours().open())
        );
        assert!(classes.by_symmetry().count() > 1, "{board}");
    }
}

#[test]
fn a_graph_with_too_many_symmetries_is_counted_but_not_sorted() {
    let complete = shuffled(&[11], |_| true).with_kind(Kind::Closed);
    assert_eq!(
        Counter::new().count(&complete, &Unwatched).unwrap().cycles(),
        Some(&1_814_400_u32.into())
    );
    assert!(matches!(
        Counter::new().distinct().count(&complete, &Unwatched),
        Err(Error::OutOfReach(_))
    ));
}

#[test]
fn shards_hold_graphs_marks_and_moves() {
    let names = ["a b", "1-2", "%41", "é,", "sealed", "x:y", "=1", "\"q\""];
    let links = (0..8)
        .array_combinations()
        .map(|[one, other]| (one, other))
        .filter(|(one, other)| (one + other) % 3 != 0);
    let odd = Board::of_graph("a graph: 1", names, links)
        .unwrap()
        .with_used([[0, 1].map(vertex)])
        .unwrap();
    assert_eq!(format!("{odd:#}").parse::<Board>().unwrap(), odd);
    let boards = [odd, "5x6 use=c3-e4 avoid=b3-d4".parse().unwrap(), grid(&[4, 5]).board().clone()];
    for (board, by, folds) in iproduct!(boards, [By::Start, By::Move, By::Symmetry], [false, true])
    {
        let (question, counter) = (Question::new(board), sweep().with_folds(folds).by(by));
        let folder = tempfile::tempdir().unwrap();
        let files = [1, 2].map(|number| folder.path().join(number.to_string()));
        for (file, number) in files.iter().zip(1..) {
            let open = || {
                Checkpoint::open(
                    file,
                    &question,
                    Shard::new(number, 2).unwrap(),
                    &counter,
                    &Unwatched,
                )
            };
            drop(open().unwrap());
            open().unwrap().run(&Unwatched).unwrap();
        }
        let (merged, direct) =
            (merge(&files).unwrap(), Counter::new().by(by).count(&question, &Unwatched).unwrap());
        let merged =
            if by == By::Symmetry { counter.refine(&merged, &Unwatched).unwrap() } else { merged };
        assert_eq!((merged.question(), merged.tours()), (&question, direct.tours()));
        assert!(
            merged.by_move().eq(direct.by_move()) && merged.by_symmetry().eq(direct.by_symmetry())
        );
    }
}

#[test]
fn large_boards_are_toured_through_their_used_links() {
    for (board, kind) in iproduct!(["8x8", "30x31"], [Kind::All, Kind::Open, Kind::Closed]) {
        let board: Board =
            format!("{board} use=d4-e6,e6-g5,a8-b6,c1-d3 avoid=f3-e5").parse().unwrap();
        let question = Question::new(board.clone()).with_kind(kind);
        let solution = destrier::solve(&question, &Rule::new(), &Unwatched).unwrap();
        let first = Lister::new().tours(&question, 1, &Unwatched).unwrap_or_default();
        let links = board.links().chain(board.avoided()).collect();
        for tour in first.iter().chain([solution.tour().unwrap()]) {
            let taken = taken(&links, tour.squares());
            assert!(
                board.used().all(|own| taken.contains(&own))
                    && !board.avoided().any(|own| taken.contains(&own))
            );
        }
    }
}
