//! `destrier generate`: shell completions and the man page.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use clap::{Arg, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use destrier::report::Format;

use super::Exit;
use super::call::Call;
use super::flags::option;
use super::output::{self, Target};

const EXAMPLES: &str = "\
Examples:
  destrier generate bash -o ~/.local/share/bash-completion/completions/destrier
  destrier generate man | man -l -";

pub(super) fn command() -> Command {
    let words = ["man", "bash", "zsh", "fish", "elvish", "powershell"];
    let what = Arg::new("what").value_name("WHAT").required(true).value_parser(words);
    Command::new("generate")
        .about("Write shell completions or the man page")
        .arg(what.help("The man page, or completions for a shell"))
        .arg(option("output", "FILE", "Write to this file instead").short('o'))
        .after_help(EXAMPLES)
}

pub(super) fn run(call: &Call, mut program: Command) -> Result<Exit> {
    let path = call.value("output").map_or(Path::new("-"), Path::new);
    let own = ["man", "bash", "sh", "zsh", "fish", "elv", "ps1"];
    if !own.iter().any(|own| path.extension() == Some(own.as_ref())) {
        Format::for_file(path, None, &[Format::Text])?;
    }
    let target = Target::new(path, Format::Text, &[])?;
    let mut text: Vec<u8> = Vec::new();
    match call.value("what").and_then(|what| what.to_str()?.parse::<Shell>().ok()) {
        Some(shell) => clap_complete::generate(shell, &mut program, "destrier", &mut text),
        None => man_page(&mut text, program)?,
    }
    output::write_all(&[target], |_, out| out.write_all(&text))?;
    Ok(Exit::Answered)
}

/// One page, with a section for each command.
fn man_page(out: &mut Vec<u8>, program: Command) -> io::Result<()> {
    let mut cli = program.disable_help_subcommand(true);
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
