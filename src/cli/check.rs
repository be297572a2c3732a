//! `destrier check`: is this a tour?

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use destrier::Board;
use destrier::check::{Judge, Verdict};
use destrier::read::Form;
use destrier::read::input::Blocks;
use destrier::report::{self, Format, Summary};

use super::formats::{self, OutputFlags};
use super::options::{self, BoardFlags, FilterFlags};
use super::output::{Output, Target};
use super::{Exit, signals};

pub(super) const EXAMPLES: &str = "\
Without --board or --map, the board is the grid's, or the smallest that holds the list.

Examples:
  destrier check my-grid.txt
  destrier check -b 8 --start a1 --kind closed answers/*.txt
  echo 'a1 b3 c5 a4' | destrier check -b 5 -o game.svg
  destrier list | destrier check --each-line";

/// The first line of `list -f csv`.
const CSV_HEADER: &str = "start,end,kind,squares";

#[derive(Args)]
#[command(mut_args(formats::to_one(report::VERDICT_FORMATS)))]
pub(super) struct Check {
    /// Lists of squares or numbered grids; - is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Check one tour on each line, and report only the faults and a total
    #[arg(long)]
    each_line: bool,
    /// How to read text that could be read in several ways
    #[arg(long = "as", value_name = "FORM", value_enum)]
    form: Option<FormFlag>,
    /// The number of a grid's first step, where a 0 could also be a square not reached
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u32).range(0..=1))]
    first_step: Option<u32>,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    filters: FilterFlags,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormFlag {
    /// Squares in the order of their visits, as names or pairs
    List,
    /// The board, with the number of its step on each square
    Grid,
    /// Squares in the order of their visits, numbered in reading order from 0 or 1
    Indices,
}

impl Check {
    pub(super) fn run(self) -> Result<Exit> {
        let files = self.files.iter().map(|file| options::real_path(file));
        let inputs: Vec<&Path> = self.board.inputs().chain(files).collect();
        let stdin = options::real_path(Path::new("-"));
        ensure!(
            inputs.iter().filter(|&&input| input == stdin).count() < 2,
            "stdin can be read only once: name a file for the tour or for the map"
        );
        let (judge, target) =
            (self.judge()?, self.output.target(report::VERDICT_FORMATS, inputs.into_iter())?);
        let is_picture = target.format.is_picture();
        ensure!(!is_picture || !self.each_line, "a picture shows one tour: leave out --each-line");
        ensure!(!is_picture || self.files.len() == 1, "a picture shows one tour: give one file");
        let mut run = Run::new(&self, &judge, &target)?;
        for file in &self.files {
            if self.each_line { run.check_lines(file) } else { run.check_file(file, is_picture) }?;
        }
        run.finish()
    }

    fn judge(&self) -> Result<Judge> {
        let form = self.form.map(|form| match form {
            FormFlag::List => Form::List,
            FormFlag::Grid => Form::Grid,
            FormFlag::Indices => Form::Indices,
        });
        let judge = self.filters.apply(self.board.judge()?, self.board.given()?)?;
        let judge = form.into_iter().fold(judge, Judge::with_form);
        Ok(self.first_step.into_iter().fold(judge, Judge::with_first_step))
    }
}

/// A check under way. Whatever cannot be read is reported, and the rest is checked all the same.
struct Run<'a> {
    flags: &'a Check,
    judge: &'a Judge,
    format: Format,
    output: Output,
    summary: Summary,
    /// Whether the starts that were given as pairs are still to be named, for want of a board.
    owes_names: bool,
    has_answer: bool,
}

impl<'a> Run<'a> {
    fn new(flags: &'a Check, judge: &'a Judge, target: &Target) -> Result<Self> {
        let (format, output, summary) = (target.format, target.open()?, Summary::default());
        let owes_names = flags.board.given()?.is_none();
        Ok(Self { flags, judge, format, output, summary, owes_names, has_answer: false })
    }

    fn check_file(&mut self, file: &Path, is_picture: bool) -> Result<()> {
        let outcomes = match options::read_file(file) {
            Ok(text) => self.judge.check_all(&text),
            Err(error) => return self.fail(file, error),
        };
        signals::carry_on()?;
        let (count, source) = (outcomes.len(), options::source(file));
        ensure!(!is_picture || count == 1, "a picture shows one tour, and {source} has {count}");
        for outcome in outcomes {
            match outcome {
                Ok(verdict) => {
                    self.count(&verdict);
                    self.write(file, (count > 1).then(|| verdict.line()), verdict)?;
                }
                Err(error) => self.fail(file, error.into())?,
            }
        }
        Ok(())
    }

    fn check_lines(&mut self, file: &Path) -> Result<()> {
        let open = || -> io::Result<Box<dyn Read>> {
            Ok(if options::is_stdin(file) {
                Box::new(io::stdin())
            } else {
                Box::new(File::open(file)?)
            })
        };
        let blocks = match open().and_then(Blocks::new) {
            Ok(blocks) => blocks,
            Err(error) => return self.fail(file, error.into()),
        };
        let (mut quick_check, mut number, before) = (self.judge.quick_check(), 0, self.summary);
        for block in blocks {
            signals::carry_on()?;
            let failure = || format!("{}, after line {number}", options::source(file));
            for line in block.with_context(failure)?.lines() {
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
            return self.fail(file, anyhow::anyhow!("there is no tour here: the input is empty"));
        }
        self.has_answer = true;
        Ok(())
    }

    fn check_line(&mut self, file: &Path, number: u64, line: &str) -> Result<()> {
        // A blank line, or the count of moves that comes before arrows.
        if line.trim().bytes().all(|byte| byte.is_ascii_digit()) || line == CSV_HEADER {
            return Ok(());
        }
        match self.judge.check_line(line, number) {
            Ok(verdict) => {
                self.count(&verdict);
                if verdict.passes() { Ok(()) } else { self.write(file, Some(number), verdict) }
            }
            Err(error) => self.fail(file, error.into()),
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
            self.flags.filters.name_starts(board);
        }
    }

    fn write(&mut self, file: &Path, line: Option<u64>, verdict: Verdict) -> Result<()> {
        let file = (self.flags.files.len() > 1).then(|| options::source(file));
        self.has_answer = true;
        Ok(report::verdict(&mut self.output, self.format, &verdict, file.as_deref(), line)?)
    }

    fn fail(&mut self, file: &Path, error: anyhow::Error) -> Result<()> {
        signals::carry_on()?;
        self.output.flush()?;
        self.summary.unreadable += 1;
        Exit::report(&error.context(options::source(file)));
        Ok(())
    }

    /// With nothing to say, an old file is left as it was.
    fn finish(mut self) -> Result<Exit> {
        signals::carry_on()?;
        if self.has_answer {
            if self.flags.each_line {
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
