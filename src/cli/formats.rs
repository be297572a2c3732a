//! The flags that choose a format and a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, Args};
use destrier::report::Format;

use super::output::Target;

/// A command that has these flags fits them to its formats: `#[command(mut_args(to_one(FORMATS)))]`.
#[derive(Args)]
pub(super) struct OutputFlags {
    #[arg(short, long, help_heading = "The output", ignore_case = true)]
    format: Option<Format>,
    /// Write this file too, in the format of its extension; may be given several times
    #[arg(short, long, help_heading = "The output", value_name = "FILE")]
    output: Vec<PathBuf>,
}

/// For a command that prints its answer, and writes it to any number of files.
pub(super) fn to_several(formats: &'static [Format]) -> impl Fn(Arg) -> Arg {
    move |flag| {
        if flag.get_id() != "format" {
            return flag;
        }
        let words = PossibleValuesParser::new(formats.iter().map(<&str>::from));
        let help = "The format of stdout, and of a file whose extension names none";
        flag.value_parser(words.try_map(|word| word.parse::<Format>()))
            .help(format!("{help} [default: {}]", formats[0]))
    }
}

/// For a command that writes one file in place of stdout.
pub(super) fn to_one(formats: &'static [Format]) -> impl Fn(Arg) -> Arg {
    let help = "Write to this file instead, in the format of its extension";
    move |flag| match flag.get_id().as_str() {
        "output" => flag.action(ArgAction::Set).help(help),
        _ => to_several(formats)(flag),
    }
}

impl OutputFlags {
    /// The file if there is one, or else stdout. It may be none of the `inputs`.
    pub(super) fn target<'a>(
        &self,
        formats: &[Format],
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Target> {
        let path = self.output.first().map_or(Path::new("-"), PathBuf::as_path);
        target(path, self.format, formats, &Vec::from_iter(inputs))
    }

    /// Every file, and then stdout.
    pub(super) fn targets<'a>(
        &self,
        formats: &[Format],
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Vec<Target>> {
        let (mut targets, inputs) = (Vec::<Target>::new(), Vec::from_iter(inputs));
        for path in self.output.iter().map(PathBuf::as_path).chain([Path::new("-")]) {
            // The flag is for stdout too, so a file that names another format does not contradict
            // it. Nor is a workbook printed once a file has it.
            let is_named = Format::of_path(path).is_ok_and(|format| format != Format::Text);
            let has_workbook = targets.iter().any(|target| target.format == Format::Xlsx);
            let asked =
                self.format.filter(|&asked| !(is_named || asked == Format::Xlsx && has_workbook));
            let target = target(path, asked, formats, &inputs)?;
            if !targets.iter().any(|earlier| earlier.shares_place(&target)) {
                targets.push(target);
            }
        }
        Ok(targets)
    }
}

fn target(
    path: &Path,
    asked: Option<Format>,
    formats: &[Format],
    inputs: &[&Path],
) -> Result<Target> {
    let format = Format::for_file(path, asked, formats);
    Target::new(path, format.with_context(|| format!("cannot write {}", path.display()))?, inputs)
}
