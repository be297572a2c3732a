//! `destrier generate`: shell completions and the man page.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;
use destrier::report::Format;

use super::output::{self, Target};
use super::{Cli, Exit};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier generate bash -o ~/.local/share/bash-completion/completions/destrier
  destrier generate man | man -l -";

#[derive(Args)]
pub(super) struct Generate {
    /// The man page, or completions for a shell
    #[arg(value_enum)]
    what: What,
    /// Write to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum What {
    Man,
    Bash,
    Zsh,
    Fish,
    Elvish,
    Powershell,
}

impl Generate {
    pub(super) fn run(self) -> Result<Exit> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let own = ["man", "bash", "sh", "zsh", "fish", "elv", "ps1"];
        if !own.iter().any(|own| path.extension() == Some(own.as_ref())) {
            Format::for_file(path, None, &[Format::Text])?;
        }
        let target = Target::new(path, Format::Text, &[])?;
        let mut text: Vec<u8> = Vec::new();
        let mut complete = |shell: Shell| {
            clap_complete::generate(shell, &mut Cli::command(), "destrier", &mut text)
        };
        match self.what {
            What::Bash => complete(Shell::Bash),
            What::Zsh => complete(Shell::Zsh),
            What::Fish => complete(Shell::Fish),
            What::Elvish => complete(Shell::Elvish),
            What::Powershell => complete(Shell::PowerShell),
            What::Man => man_page(&mut text)?,
        }
        output::write_all(&[target], |_, out| out.write_all(&text))?;
        Ok(Exit::Answered)
    }
}

/// One page, with a section for each command.
fn man_page(out: &mut Vec<u8>) -> io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    examples(out, &cli)?;
    for command in cli.get_subcommands() {
        let (page, mut text) = (Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        let body =
            String::from_utf8_lossy(&text).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
        write!(out, ".SH \"DESTRIER {}\"\n{body}", command.get_name().to_uppercase())?;
        examples(out, command)?;
    }
    page.render_version_section(out)
}

/// The text that ends a command's help, with its indented lines kept as they are.
fn examples(out: &mut Vec<u8>, command: &Command) -> io::Result<()> {
    for paragraph in
        command.get_after_help().map(ToString::to_string).unwrap_or_default().split("\n\n")
    {
        let fill = if paragraph.contains("\n  ") { ".nf" } else { ".fi" };
        writeln!(out, ".PP\n{fill}\n{}\n.fi", paragraph.replace('-', "\\-"))?;
    }
    Ok(())
}
