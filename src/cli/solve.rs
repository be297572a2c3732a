//! `destrier solve`: one route.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use destrier::read::input::Blocks;
use destrier::report::{self, Answer, Format, Source, html};
use destrier::{Error, Question, Reason, Route, Rule, Solution, Square, needs};

use super::exit::say;
use super::formats::{self, OutputFlags};
use super::options::{BoardFlags, TourFlags};
use super::output::Output;
use super::resources::{Needs, SearchFlags};
use super::rule::RuleFlags;
use super::watch::{Job, Watch};
use super::{Exit, signals};

pub(super) const EXAMPLES: &str = "\
Each square of --start gets its own answer. `--start -` reads them from stdin, one a line.

Examples:
  destrier solve -b 8 -s e4                      A tour of the chessboard, as a grid
  destrier solve -b 50 --kind closed -o 50.svg   A picture of a closed tour
  destrier solve -b 5 -s c5 --rule-only          Where Warnsdorff's rule gets stuck
  destrier solve --clues puzzle.txt              Fill in a grid that has a few numbers
  echo '1 1' | destrier solve -s - -f arrows";

#[derive(Args)]
#[command(mut_args(formats::to_one(report::ROUTE_FORMATS)))]
pub(super) struct Solve {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    tours: TourFlags,
    #[command(flatten)]
    rule: RuleFlags,
    /// Show the bare rule's route, even where it gets stuck
    #[arg(long, conflicts_with_all = ["end", "kind", "clues"])]
    rule_only: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

type Questions<'a> = Box<dyn Iterator<Item = Result<Question>> + 'a>;

impl Solve {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.tours.question_from_anywhere(self.board.board()?)?;
        let stdin = (self.tours.start.as_deref() == Some("-")).then_some(Path::new("/dev/stdin"));
        ensure!(
            stdin.is_none_or(|stdin| self.board.inputs().all(|input| input != stdin)),
            "{} and --start cannot both read stdin",
            if question.clues().is_some() { "--clues" } else { "--map" }
        );
        let inputs = self.board.inputs().chain(stdin);
        let target = self.output.target(report::ROUTE_FORMATS, inputs)?;
        let rule = self.rule.rule(question.board())?;
        self.rule.note_idle_seed(&self.search, "--tie-break random");
        self.search
            .start(Needs { once: needs::to_solve(question.board()), per_thread: 1 << 16 })?;
        let mut questions = self.questions(&question)?;
        if target.format == Format::Html {
            html::require_size(question.board())?;
        }
        if target.format.is_picture() {
            let some: Vec<Result<Question>> = questions.take(2).collect();
            ensure!(some.len() < 2, "a picture shows one route: give one start");
            questions = Box::new(some.into_iter());
        }
        let (mut output, mut exit, mut written) = (target.open()?, None, 0);
        let answer = |question: Question| {
            Watch::new(&self.search, Job::Hunt).over(|watch| self.answer(&question, &rule, watch))
        };
        for question in questions {
            let code = match question.and_then(answer) {
                Ok(answer) => write(&mut output, target.format, &answer, &mut written)?,
                Err(error) if signals::received().is_some() => return Err(error),
                Err(error) => Exit::report(&error),
            };
            exit = exit.max(Some(code));
        }
        signals::carry_on()?;
        if exit <= Some(Exit::No) {
            output.commit()?;
        }
        exit.context("--start: no square is given")
    }

    fn questions<'a>(&'a self, question: &'a Question) -> Result<Questions<'a>> {
        let from = |start: Square| Ok(question.clone().with_starts([start])?);
        Ok(match self.tours.start.as_deref() {
            None => Box::new([Ok(question.clone())].into_iter()),
            Some("-") => {
                Box::new(starts_on_stdin(&self.tours, question)?.map(move |start| from(start?)))
            }
            Some(text) => {
                let size @ [rows, cols] = [question.board().rows(), question.board().cols()];
                let list = self.tours.read_starts(text, question.board()).context("--start")?;
                let starts: Vec<Result<Square, String>> = list.squares(size).collect();
                let off = move |name: String| anyhow!("{name} is off the {rows}x{cols} board");
                let ask = move |start: Result<Square, String>| start.map_err(off).and_then(from);
                Box::new(starts.into_iter().map(move |start| ask(start).context("--start")))
            }
        })
    }

    fn answer(&self, question: &Question, rule: &Rule, watch: &Watch) -> Result<Answer> {
        let board = question.board().clone();
        if question.clues().is_some() {
            return self.fill_in(question, rule, watch);
        } else if self.rule_only && question.has_chosen_starts() {
            return bare_rule(question, rule, question.starts().next(), watch);
        }
        let (route, source) = match destrier::solve(question, rule, watch)? {
            solution if self.rule_only => {
                let start = solution.tour().map(Route::start).or(question.starts().next());
                return bare_rule(question, rule, start, watch);
            }
            Solution::Greedy(tour) => (Some(tour), Source::Rule),
            Solution::Repaired(tour) => {
                let start = board.name(tour.start());
                watch.note(format_args!(
                    "Warnsdorff's rule gives no such tour from {start}, so its route was repaired"
                ));
                (Some(tour), Source::Repair)
            }
            Solution::Impossible(reason) => {
                (longest(question, reason, watch)?, Source::Longest(reason))
            }
        };
        Ok(Answer { question: question.clone(), rule: *rule, route, source })
    }

    fn fill_in(&self, question: &Question, rule: &Rule, watch: &Watch) -> Result<Answer> {
        let (board, solution) = (question.board().clone(), destrier::solve(question, rule, watch)?);
        let chosen = self.tours.start.as_ref().and(question.starts().next());
        let from = chosen.map(|start| format!(" from {}", board.name(start))).unwrap_or_default();
        let tour = match solution {
            Solution::Greedy(tour) | Solution::Repaired(tour) => tour,
            Solution::Impossible(reason) => {
                let why = reason.describe(&board);
                watch.suspend(|| say(format_args!("no such tour{from} fits the clues: {why}")));
                return Ok(Answer {
                    question: question.clone(),
                    rule: *rule,
                    route: None,
                    source: Source::Longest(reason),
                });
            }
        };
        if !self.search.quiet {
            watch.note(match destrier::is_only_solution(question, &tour, watch) {
                Ok(Some(true)) => format!("this is the only solution{from}"),
                Ok(Some(false)) => {
                    format!("there are other solutions{from}; `count` says how many")
                }
                Ok(None) | Err(Error::Stopped) => {
                    format!("a short search did not settle whether there are other solutions{from}")
                }
                Err(error) => return Err(error.into()),
            });
        }
        Ok(Answer {
            question: question.clone(),
            rule: *rule,
            route: Some(tour),
            source: Source::Clues,
        })
    }
}

fn bare_rule(
    question: &Question,
    rule: &Rule,
    start: Option<Square>,
    watch: &Watch,
) -> Result<Answer> {
    let board = question.board().clone();
    let route =
        rule.route(&board, question.played().map_or(start.as_slice(), Route::squares), watch)?;
    if !route.is_tour() {
        let (end, reached, all) =
            (board.name(route.end()), route.squares().len(), board.square_count());
        watch.note(format_args!("the rule stops on {end}, after {reached} of {all} squares"));
    }
    Ok(Answer { question: question.clone(), rule: *rule, route: Some(route), source: Source::Rule })
}

/// Says why there is no tour, and gives the longest path instead if it can be proven.
fn longest(question: &Question, reason: Reason, watch: &Watch) -> Result<Option<Route>> {
    let board = question.board();
    let from = match (question.played(), question.starts().next()) {
        (Some(_), _) => " after these moves".to_owned(),
        (None, Some(start)) if question.has_chosen_starts() => {
            format!(" from {}", board.name(start))
        }
        _ => String::new(),
    };
    watch.suspend(|| say(format_args!("no such tour{from}: {}", reason.describe(board))));
    let (longest, at_most) = match destrier::longest_path(question, watch) {
        Err(Error::OutOfReach(_)) => return Ok(None),
        longest => longest?,
    };
    signals::carry_on()?;
    let (found, all) = (longest.squares().len(), board.square_count());
    watch.note(match at_most {
        most if most > found => {
            format!("gave up on the longest path: it has from {found} to {most} squares")
        }
        _ if found == all => {
            "the longest path is a tour, but not of the end or kind asked for".to_owned()
        }
        _ => format!("the longest path has {found} of the {all} squares"),
    });
    Ok((found == at_most).then_some(longest))
}

/// Writes an answer at once, for someone who is typing starts, and counts it if it is not empty.
fn write(output: &mut Output, format: Format, answer: &Answer, written: &mut u64) -> Result<Exit> {
    if answer.route.is_some() || format == Format::Json {
        let write = if *written == 0 { report::answer } else { report::further_answer };
        write(output, format, answer)?;
        output.flush()?;
        *written += 1;
    }
    Ok(if matches!(answer.source, Source::Longest(_)) { Exit::No } else { Exit::Answered })
}

/// A start for each line that is not blank. They end at the first failure to read.
fn starts_on_stdin(
    flags: &TourFlags,
    question: &Question,
) -> Result<impl Iterator<Item = Result<Square>>> {
    let (mut number, mut has_failed) = (0, false);
    let mut start = move |line: &str| {
        number += 1;
        let start = || flags.read_start(line, number, question.board());
        (!line.trim().is_empty()).then(|| start().context("stdin"))
    };
    let blocks = Blocks::new(io::stdin()).context("stdin")?;
    let blocks =
        blocks.take_while(move |block| !std::mem::replace(&mut has_failed, block.is_err()));
    Ok(blocks.flat_map(move |block| match block {
        Ok(block) => block.lines().filter_map(&mut start).collect(),
        Err(error) => vec![Err(error).context("stdin")],
    }))
}
