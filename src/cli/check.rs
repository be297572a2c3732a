//! `destrier check`: is this a tour?

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::{Arg, Command, value_parser};
use destrier::Board;
use destrier::check::{Judge, Verdict};
use destrier::read::Form;
use destrier::read::input::Blocks;
use destrier::report::{self, Format, Summary};
use destrier::request::Request;
use strum::VariantArray;

use super::call::{self, Call};
use super::flags::{self, choice, option, switch};
use super::output::Output;
use super::{Exit, signals};

const EXAMPLES: &str = "\
Without --board or --map, the board is the grid's, or the smallest that holds the list.

Examples:
  destrier check my-grid.txt
  destrier check -b 8 --start a1 --kind closed answers/*.txt
  echo 'a1 b3 c5 a4' | destrier check -b 5 -o game.svg
  destrier check --clues puzzle.txt answers/*.txt -o grades.csv
  destrier list | destrier check --each-line";

/// The first line of `list -f csv`.
const CSV_HEADER: &str = "start,end,kind,squares";

pub(super) fn command() -> Command {
    let files = Arg::new("files").value_name("FILE").value_parser(value_parser!(PathBuf));
    let form = "How to read text that could be read in several ways";
    let first_step =
        "The number of a grid's first step, where a 0 could also be a square not reached";
    let clues =
        "The puzzle that these are answers to; a part-filled grid is told what is wrong in it";
    Command::new("check")
        .about("Say whether a list of squares or a numbered grid is a tour")
        .args([
            files
                .num_args(1..)
                .default_value("-")
                .help("Lists of squares or numbered grids; - is stdin"),
            switch(
                "each-line",
                "Check one tour on each line, and report only the faults and a total",
            ),
            choice(option("as", "FORM", form), Form::VARIANTS),
            option("first-step", "0|1", first_step),
        ])
        .args(flags::board_or_graph().chain([flags::start(), flags::end(), flags::kind()]))
        .args(flags::links().chain([flags::clues().help(clues)]))
        .args(flags::output(report::VERDICT_FORMATS))
        .after_help(EXAMPLES)
}

pub(super) fn run(call: &Call) -> Result<Exit> {
    let (target, request) = (call.target(report::VERDICT_FORMATS)?, call.request()?);
    let files = Vec::from_iter(call.values("files").map(Path::new));
    let (is_picture, each_line) = (target.format.is_picture(), call.is_on("each-line"));
    ensure!(!is_picture || !each_line, "a picture shows one tour: leave out --each-line");
    ensure!(!is_picture || files.len() == 1, "a picture shows one tour: give one file");
    let is_table = matches!(target.format, Format::Csv | Format::Tsv);
    ensure!(!is_table || !each_line, "--each-line reports faults and a total: write text or json");
    let mut run = Run {
        request: &request,
        judge: &request.judge()?,
        format: target.format,
        output: target.open()?,
        is_graph: call.value("graph").is_some(),
        names_files: files.len() > 1 || is_table,
        summary: Summary::default(),
        owes_names: true,
        has_answer: false,
    };
    report::verdict_header(&mut run.output, run.format)?;
    for file in files {
        if each_line { run.check_lines(file) } else { run.check_file(file, is_picture) }?;
    }
    run.finish(each_line)
}

/// A check under way. Whatever cannot be read is reported, and the rest is checked all the same.
struct Run<'a> {
    request: &'a Request,
    judge: &'a Judge,
    format: Format,
    output: Output,
    is_graph: bool,
    names_files: bool,
    summary: Summary,
    /// Whether the starts that were given as pairs are still to be named, for want of a board.
    owes_names: bool,
    has_answer: bool,
}

impl Run<'_> {
    fn check_file(&mut self, file: &Path, is_picture: bool) -> Result<()> {
        let outcomes = match call::read_file(file) {
            Ok(text) => self.judge.check_all(&text),
            Err(error) => return self.fail(file, None, error),
        };
        signals::carry_on()?;
        let (count, source) = (outcomes.len(), call::source(file));
        ensure!(!is_picture || count == 1, "a picture shows one tour, and {source} has {count}");
        for outcome in outcomes {
            match outcome {
                Ok(verdict) => {
                    self.count(&verdict);
                    self.write(file, (count > 1).then(|| verdict.line()), verdict)?;
                }
                Err(error) => self.fail(file, None, error.into())?,
            }
        }
        Ok(())
    }

    fn check_lines(&mut self, file: &Path) -> Result<()> {
        let open = || -> io::Result<Box<dyn Read>> {
            Ok(if call::is_stdin(file) {
                Box::new(io::stdin())
            } else {
                Box::new(File::open(file)?)
            })
        };
        let blocks = match open().and_then(Blocks::new) {
            Ok(blocks) => blocks,
            Err(error) => return self.fail(file, None, error.into()),
        };
        let (mut quick_check, mut number, before) = (self.judge.quick_check(), 0, self.summary);
        for block in blocks {
            signals::carry_on()?;
            let block = match block.map_err(|error| anyhow!("after line {number}: {error}")) {
                Ok(block) => block,
                Err(error) => return self.fail(file, Some(number + 1), error),
            };
            for line in block.lines() {
                number += 1;
                // The first tour is read in full, since its board names the starts.
                match quick_check(line).filter(|_| !self.owes_names) {
                    Some(is_closed) => self.summary.count_tour(is_closed),
                    None => self.check_line(file, number, line)?,
                }
            }
            self.output.flush()?;
        }
        if self.summary == before {
            return self.fail(file, None, anyhow!("there is no tour here: the input is empty"));
        }
        self.has_answer = true;
        Ok(())
    }

    fn check_line(&mut self, file: &Path, number: u64, line: &str) -> Result<()> {
        // A blank line, or the count of moves that comes before arrows.
        let is_count = line.trim().bytes().all(|byte| byte.is_ascii_digit()) && !self.is_graph;
        if line.trim().is_empty() || is_count || line == CSV_HEADER {
            return Ok(());
        }
        match self.judge.check_line(line, number) {
            Ok(verdict) => {
                self.count(&verdict);
                if verdict.passes() { Ok(()) } else { self.write(file, Some(number), verdict) }
            }
            Err(error) => self.fail(file, Some(number), error.into()),
        }
    }

    fn count(&mut self, verdict: &Verdict) {
        self.name_starts(verdict.board());
        match verdict.passes() {
            true => self.summary.count_tour(verdict.is_closed()),
            false => self.summary.faulty += 1,
        }
    }

    fn name_starts(&mut self, board: &Board) {
        if std::mem::take(&mut self.owes_names) {
            self.request.name_starts(board);
        }
    }

    /// What to call a file, if there are others to tell it from.
    fn name(&self, file: &Path) -> Option<String> {
        self.names_files.then(|| call::source(file))
    }

    fn write(&mut self, file: &Path, line: Option<u64>, verdict: Verdict) -> Result<()> {
        let name = self.name(file);
        self.has_answer = true;
        Ok(report::verdict(&mut self.output, self.format, &verdict, name.as_deref(), line)?)
    }

    /// Whoever grades from JSON or CSV must find a row for every answer.
    fn fail(&mut self, file: &Path, line: Option<u64>, error: anyhow::Error) -> Result<()> {
        signals::carry_on()?;
        if matches!(self.format, Format::Json | Format::Csv | Format::Tsv) {
            let (name, reason) = (self.name(file), format!("{error:#}"));
            report::unreadable(&mut self.output, self.format, &reason, name.as_deref(), line)?;
            self.has_answer = true;
        }
        self.output.flush()?;
        self.summary.unreadable += 1;
        Exit::report(&error.context(call::source(file)));
        Ok(())
    }

    /// With nothing to say, an old file is left as it was.
    fn finish(mut self, each_line: bool) -> Result<Exit> {
        signals::carry_on()?;
        if self.has_answer {
            if each_line {
                report::summary(&mut self.output, self.format, self.summary)?;
            }
            self.output.commit()?;
        }
        Ok(match (self.summary.unreadable, self.summary.faulty) {
            (0, 0) => Exit::Answered,
            (0, _) => Exit::No,
            _ => Exit::Failed,
        })
    }
}
