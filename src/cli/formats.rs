//! The formats of each command, and the flags that choose a format and a file.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use destrier::report::Format::{self, *};

use super::output::{Outputs, Target};

/// A kind of answer.
pub(super) trait Answers: Send + Sync + 'static {
    /// Its formats, the default first.
    const FORMATS: &[Format];
    /// Whether it can go to several files, and is printed as well.
    const IS_TABLE: bool = false;
}

pub(super) struct Counts;
pub(super) struct Comparisons;
pub(super) struct Tours;
pub(super) struct Routes;
pub(super) struct Hints;
pub(super) struct Verdicts;

impl Answers for Counts {
    const FORMATS: &[Format] = &[Table, Csv, Json, Svg];
    const IS_TABLE: bool = true;
}

impl Answers for Comparisons {
    const FORMATS: &[Format] = &[Table, Csv, Json, Svg, Html];
    const IS_TABLE: bool = true;
}

impl Answers for Tours {
    const FORMATS: &[Format] = &[Text, Grid, Csv, Jsonl];
}

impl Answers for Routes {
    const FORMATS: &[Format] = &[Grid, Text, Arrows, Csv, Json, Svg, Html];
}

impl Answers for Hints {
    const FORMATS: &[Format] = &[Table, Csv, Json];
}

impl Answers for Verdicts {
    const FORMATS: &[Format] = &[Text, Json, Svg, Html];
}

#[derive(Args)]
pub(super) struct OutputFlags<A: Answers> {
    /// The format of stdout, and of a file whose extension names none
    #[arg(
        short, long, help_heading = "The output",
        default_value = A::FORMATS[0].name(), ignore_case = true, value_parser = one_of(A::FORMATS)
    )]
    format: Format,
    #[arg(
        short, long, help_heading = "The output", value_name = "FILE",
        action = if A::IS_TABLE { ArgAction::Append } else { ArgAction::Set },
        help = if A::IS_TABLE { "Write this file too; may be given several times" } else { "Write to this file instead" }
    )]
    output: Vec<PathBuf>,
    #[arg(skip)]
    answers: PhantomData<A>,
}

impl<A: Answers> OutputFlags<A> {
    /// The file if there is one, or else stdout. It may be none of the `inputs`.
    pub(super) fn target<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<Target> {
        self.outputs(inputs).one(self.output.first().map(PathBuf::as_path))
    }

    /// Every file, and then stdout.
    pub(super) fn targets<'a>(
        &self,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Vec<Target>> {
        self.outputs(inputs).all(&self.output)
    }

    fn outputs<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Outputs<'a> {
        Outputs { formats: A::FORMATS, format: self.format, inputs: inputs.collect() }
    }
}

fn one_of(formats: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let names = PossibleValuesParser::new(formats.iter().map(|format| format.name()));
    names.try_map(|name: String| Format::named(&name).ok_or("no such format"))
}
