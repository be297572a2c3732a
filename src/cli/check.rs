//! `destrier check`: is this a tour?

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::formats::{self, OutputFlags};
use super::options::{self, BoardFlags};
use super::output::{self, Target};
use super::{Exit, signals};
use destrier::notation::input::{self, Blocks};
use destrier::notation::{Form, List, ReadError};
use destrier::report::{self, Format, Summary};
use destrier::verdict::Judge;

pub(super) const EXAMPLES: &str = "\
Without --board or --map, the board is the grid's, or the smallest that holds the list.

Examples:
  destrier check my-grid.txt
  echo 'a1 b3 c5 a4' | destrier check -b 5 -o game.svg
  destrier list | destrier check --each-line";

#[derive(Args)]
pub(super) struct Check {
    /// A list of squares or a numbered grid [default: stdin]
    file: Option<PathBuf>,
    /// Check one tour on each line, and report only the faults and a total
    #[arg(long)]
    each_line: bool,
    /// How to read text that could be either
    #[arg(long = "as", value_name = "FORM", value_enum)]
    form: Option<FormFlag>,
    /// The number of a grid's first step, where a 0 could also be a square not reached
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u32).range(0..=1))]
    first_step: Option<u32>,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    output: OutputFlags<formats::Verdicts>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormFlag {
    /// Squares in the order of their visits
    List,
    /// The board, with the number of its step on each square
    Grid,
}

impl Check {
    pub(super) fn run(self) -> Result<Exit> {
        let file = self.file.as_deref().filter(|&file| file != Path::new("-"));
        let source = file.map_or("stdin".to_owned(), |file| file.display().to_string());
        let holes = List::read_set(self.board.holes.as_deref().unwrap_or_default(), None)
            .context("--holes")?;
        let judge = Judge {
            board: self.board.given()?,
            holes,
            form: self.form.map(|form| match form {
                FormFlag::List => Form::List,
                FormFlag::Grid => Form::Grid,
            }),
            first_step: self.first_step,
        };
        let inputs = self.board.inputs().chain([file.unwrap_or(Path::new("/dev/stdin"))]);
        let target = self.output.target(inputs)?;
        if self.each_line {
            ensure!(
                target.format != Format::Svg,
                "a picture shows one tour: leave out --each-line"
            );
            return match file {
                Some(file) => {
                    check_lines(&judge, File::open(file).context(source.clone())?, &source, &target)
                }
                None => check_lines(&judge, io::stdin(), &source, &target),
            };
        }
        let text = file.map_or_else(|| Ok(input::read_text(io::stdin())?), options::read_file);
        let verdict = text
            .and_then(|text| judge.check(&text).map_err(anyhow::Error::from_boxed))
            .context(source)?;
        signals::carry_on()?;
        output::write_all(&[target], |format, out| report::verdict(out, format, &verdict, None))?;
        Ok(if verdict.fault.is_none() { Exit::Answered } else { Exit::No })
    }
}

fn check_lines(judge: &Judge, stream: impl Read, source: &str, target: &Target) -> Result<Exit> {
    let (mut output, mut summary, mut number) = (target.open()?, Summary::default(), 0);
    for block in Blocks::new(stream).context(source.to_owned())? {
        signals::carry_on()?;
        let block = block.with_context(|| format!("{source}, after line {number}"))?;
        for line in block.lines() {
            number += 1;
            match judge.glance(line) {
                Some(is_closed) => summary.count_tour(is_closed),
                // A blank line, or the count of moves that comes before arrows.
                None if line.trim().bytes().all(|byte| byte.is_ascii_digit()) => {}
                None => match judge.check(line) {
                    Ok(verdict) if verdict.fault.is_none() => {
                        summary.count_tour(verdict.is_closed())
                    }
                    Ok(verdict) => {
                        summary.faulty += 1;
                        report::verdict(&mut output, target.format, &verdict, Some(number))?;
                    }
                    Err(error) => {
                        summary.unreadable += 1;
                        Exit::report(&on_line(error, number).context(source.to_owned()));
                    }
                },
            }
        }
        output.flush()?;
    }
    signals::carry_on()?;
    ensure!(summary != Summary::default(), "{source}: there is no tour here: the input is empty");
    report::summary(&mut output, target.format, summary)?;
    output.finish()?;
    Ok(match (summary.unreadable, summary.faulty) {
        (0, 0) => Exit::Answered,
        (0, _) => Exit::No,
        _ => Exit::Failed,
    })
}

fn on_line(error: Box<dyn std::error::Error + Send + Sync>, number: u64) -> anyhow::Error {
    match error.downcast::<ReadError>() {
        Ok(error) => error.on_line(number).into(),
        Err(error) => anyhow::Error::from_boxed(error).context(format!("line {number}")),
    }
}
