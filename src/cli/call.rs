//! One run of a command: its flags as a request, and its job from the threads to the files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytesize::MIB;
use clap::ArgMatches;
use destrier::read::input;
use destrier::report::Format;
use destrier::request::{Job, Request};

use super::console::{Console, Gauge};
use super::output::{self, Target};
use super::{Exit, signals, threads};

/// The memory of the program itself.
const PROGRAM: u64 = 12 * MIB;

/// The flags that are the command line's own. Every other is an option of the request.
const OWN: [&str; 8] =
    ["format", "output", "progress", "quiet", "files", "each-line", "port", "no-open"];

/// The options whose value is a file to read.
const TEXTS: [&str; 3] = ["map", "graph", "clues"];

pub(super) struct Call<'a> {
    flags: &'a ArgMatches,
    pub(super) console: Console,
}

impl<'a> Call<'a> {
    pub(super) fn new(flags: &'a ArgMatches) -> Self {
        let call = Self { flags, console: Console::default() };
        let progress = call.value("progress").and_then(OsStr::to_str);
        Self { console: Console::new(call.is_on("quiet"), progress), flags }
    }

    /// The values of a flag, if the command has it.
    pub(super) fn values(&self, flag: &str) -> impl Iterator<Item = &'a OsStr> + use<'a> {
        self.flags.try_get_raw(flag).ok().flatten().into_iter().flatten()
    }

    pub(super) fn value(&self, flag: &str) -> Option<&'a OsStr> {
        self.values(flag).next()
    }

    pub(super) fn is_on(&self, flag: &str) -> bool {
        self.value(flag).is_some_and(|value| value == "true")
    }

    /// The request that the flags spell, with the files that they name.
    pub(super) fn request(&self) -> Result<Request> {
        let mut readers = self.inputs().filter(|&(_, path)| path == Path::new(STDIN));
        if let Some(((one, _), (other, _))) = readers.next().zip(readers.next()) {
            let [one, other] = [one, other].map(|flag| match flag {
                "files" => "the tour".to_owned(),
                _ => format!("--{flag}"),
            });
            anyhow::bail!("{one} and {other} cannot both read stdin");
        }
        let console = self.console.clone();
        let mut request = Request::new(PROGRAM, move |remark, line| console.remark(remark, line));
        let options = self.flags.ids().map(|id| id.as_str()).filter(|id| !OWN.contains(id));
        for (option, value) in options.filter_map(|id| Some((id, self.value(id)?))) {
            if TEXTS.contains(&option) {
                let name = source(value.as_ref());
                let text = read_file(value.as_ref()).with_context(|| name.clone())?;
                request.set_file(option, &name, &text)?;
            } else {
                request.set(option, value)?;
            }
        }
        Ok(request)
    }

    /// The files that are read, which no output may replace, each with its flag.
    fn inputs(&self) -> impl Iterator<Item = (&'static str, &'a Path)> {
        let paths = |flag| self.values(flag).map(move |value| (flag, Path::new(value)));
        let starts = paths("start").filter(|&(_, path)| is_stdin(path));
        let read = TEXTS.into_iter().chain(["files"]).flat_map(paths).chain(starts);
        read.map(|(flag, path)| (flag, if is_stdin(path) { Path::new(STDIN) } else { path }))
            .chain(paths("checkpoint"))
    }

    /// The file if there is one, or else stdout.
    pub(super) fn target(&self, formats: &[Format]) -> Result<Target> {
        self.target_at(
            self.value("output").unwrap_or("-".as_ref()).as_ref(),
            self.format(),
            formats,
        )
    }

    /// Every file if there are any, or else stdout.
    pub(super) fn files_or_stdout(&self, formats: &[Format]) -> Result<Vec<Target>> {
        match self.values("output").nth(1) {
            None => Ok(vec![self.target(formats)?]),
            Some(_) => self.targets_at(self.values("output").map(Path::new), formats),
        }
    }

    /// Every file, and then stdout.
    pub(super) fn targets(&self, formats: &[Format]) -> Result<Vec<Target>> {
        self.targets_at(self.values("output").map(Path::new).chain([Path::new("-")]), formats)
    }

    fn targets_at(
        &self,
        paths: impl Iterator<Item = &'a Path>,
        formats: &[Format],
    ) -> Result<Vec<Target>> {
        let mut targets: Vec<Target> = Vec::new();
        for path in paths {
            // The flag is for stdout too, so a file that names another format does not contradict
            // it. Nor is a workbook or a picture printed once a file has it.
            let is_named = Format::of_path(path).is_ok_and(|format| format != Format::Text);
            let is_filed = |asked: Format| {
                (asked == Format::Xlsx || asked.is_picture() && io::stdout().is_terminal())
                    && targets.iter().any(|target| target.format == asked)
            };
            let asked = self.format().filter(|&asked| !(is_named || is_filed(asked)));
            let target = self.target_at(path, asked, formats)?;
            if !targets.iter().any(|earlier| earlier.shares_place(&target)) {
                targets.push(target);
            }
        }
        Ok(targets)
    }

    fn format(&self) -> Option<Format> {
        self.value("format")?.to_str()?.parse().ok()
    }

    fn target_at(&self, path: &Path, asked: Option<Format>, formats: &[Format]) -> Result<Target> {
        let suits = |format: &Format| !(format.needs_grid() && self.value("graph").is_some());
        if let Some(format) =
            asked.into_iter().chain(Format::of_path(path).ok()).find(|own| !suits(own))
        {
            anyhow::bail!("the {format} format shows a grid, and a graph has none");
        }
        let format =
            Format::for_file(path, asked, &Vec::from_iter(formats.iter().copied().filter(suits)));
        let format = format.with_context(|| format!("cannot write {}", path.display()))?;
        Target::new(path, format, &Vec::from_iter(self.inputs().map(|(_, path)| path)))
    }

    /// Runs a job, and writes its answer to the targets.
    pub(super) fn answer(&self, job: &Job, gauge: Gauge, targets: &[Target]) -> Result<Exit> {
        threads::start(job)?;
        let run = || self.console.watch(job, gauge, |watcher| job.run(watcher));
        let answer = signals::unhurried(self.value("scratch").is_some(), run)?;
        signals::carry_on()?;
        if !answer.formats().is_empty() {
            let targets = output::fit_for(targets, answer.outcome());
            output::write_all(targets, |format, out| answer.write(out, format))?;
        }
        Ok(self.console.conclude(&answer))
    }
}

/// The formats that an answer is wanted in.
pub(super) fn formats(targets: &[Target]) -> Vec<Format> {
    targets.iter().map(|target| target.format).collect()
}

const STDIN: &str = "/dev/stdin";

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What to call an input in a message.
pub(super) fn source(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// The text of a file, or for `-` of stdin. A file past the limit is refused unread.
pub(super) fn read_file(path: &Path) -> Result<String> {
    if is_stdin(path) {
        return Ok(input::read_text(io::stdin())?);
    }
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= input::LIMIT, input::too_long("the file"));
    Ok(input::read_text(file)?)
}
