//! The flags behind the settings that the library's readers point to.

use anyhow::anyhow;
use destrier::read::{Form, ReadError, Setting};

/// What to add to an error or a note, so that it names the flag that decides.
pub(in crate::cli) fn advice(setting: Setting) -> String {
    let name = |form: Form| match form {
        Form::List => "list",
        Form::Grid => "grid",
        Form::Indices => "indices",
    };
    match setting {
        Setting::HoleChar => " with --hole-char".to_owned(),
        Setting::BlankHoles => "; --hole-char ' ' takes blanks for holes".to_owned(),
        Setting::Holes => ", in --holes".to_owned(),
        Setting::Board => "; --board or --map takes them for squares not reached".to_owned(),
        Setting::BoardHoles => ", which --holes or --map can say".to_owned(),
        Setting::Size => " with --board".to_owned(),
        Setting::SizeOrForm => " with --board, or say --as list or --as indices".to_owned(),
        Setting::EitherForm(one, other) => {
            format!(" with --as {} or --as {}", name(one), name(other))
        }
        Setting::OtherForm(form) => format!("; --as {0} reads it as a {0}", name(form)),
        Setting::FirstStep(0) => "; --first-step 0 takes it for the start".to_owned(),
        Setting::FirstStep(_) => "; --first-step 1 takes the 0 for a square not reached".to_owned(),
        Setting::Pairs => "; --pairs changes that".to_owned(),
        Setting::EachLine => ": --each-line checks one tour a line".to_owned(),
        Setting::Clues => ", with `solve --clues FILE`".to_owned(),
        _ => String::new(),
    }
}

/// A reader's error, with its advice.
pub(in crate::cli) fn advised(error: ReadError) -> anyhow::Error {
    anyhow!("{error}{}", error.setting().map(advice).unwrap_or_default())
}
