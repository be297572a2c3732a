//! The flags that commands share. Their values go by name to a [`Request`](destrier::request::Request), which alone reads them.

use std::ffi::OsString;
use std::fmt::Display;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, value_parser};
use destrier::read::Pairs;
use destrier::report::Format;
use destrier::{Kind, TieBreak};
use strum::{EnumMessage, VariantArray};

pub(super) const TOURS: &str = "Which tours";
pub(super) const OUTPUT: &str = "The output";

/// A flag that takes a value.
pub(super) fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).value_parser(value_parser!(OsString)).help(help)
}

/// A flag that takes none.
pub(super) fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

/// A flag that takes the word of one of `all`.
pub(super) fn choice<T: EnumMessage + Display>(flag: Arg, all: &[T]) -> Arg {
    let word = |value: &T| {
        let (own, aliases): (Vec<&str>, Vec<&str>) =
            value.get_serializations().iter().partition(|&&word| word == value.to_string());
        let word = PossibleValue::new(own[0]).aliases(aliases);
        value.get_documentation().into_iter().fold(word, PossibleValue::help)
    };
    flag.value_parser(PossibleValuesParser::new(all.iter().map(word))).ignore_case(true)
}

pub(super) fn under(
    heading: &'static str,
    flags: impl IntoIterator<Item = Arg>,
) -> impl Iterator<Item = Arg> {
    flags.into_iter().map(move |flag| flag.help_heading(heading))
}

pub(super) fn board() -> impl Iterator<Item = Arg> {
    let size = "ROWSxCOLS, or one number for a square board [default: 6x6]";
    let holes = "Squares to leave out, as in chess (a1,b3) or as pairs from 1 (see --pairs)";
    let piece = "knight, wazir, king, camel, zebra, giraffe, antelope, fiveleaper, or leaps like \
                 0:3,2:2 [default: knight]";
    let map =
        "A drawing of the board, with . for a square, # for a hole and S for the start; - is stdin";
    let mark =
        "The mark for a hole in a map, in clues or in a grid that is checked; ' ' is empty cells";
    let pairs = "What the two numbers of a square mean [default: row-col]";
    let flags = [
        option("board", "SIZE", size).short('b'),
        option("holes", "SQUARES", holes),
        option("piece", "NAME|LEAPS", piece),
        option("wrap", "HOW", "Join edges: cols (a cylinder), rows, or both (a torus)"),
        option("map", "FILE", map),
        option("hole-char", "C", mark).allow_hyphen_values(true),
        choice(option("pairs", "ORDER", pairs), Pairs::VARIANTS),
    ];
    under("The board", flags)
}

/// The same, or any graph.
pub(super) fn board_or_graph() -> impl Iterator<Item = Arg> {
    let help = "An undirected graph in place of the board: an edge list, DIMACS, TSPLIB's HCP or \
                graph6; - is stdin";
    board().chain(under("The board", [option("graph", "FILE", help)]))
}

/// Every way to choose tours.
pub(super) fn tours() -> impl Iterator<Item = Arg> {
    [start(), played(), end(), kind(), clues()].into_iter().chain(links())
}

pub(super) fn links() -> impl Iterator<Item = Arg> {
    let used = "Only tours that take these links, like d4-e6,a1-b3; a closing move counts";
    under(
        TOURS,
        [
            option("use", "LINKS", used),
            option("avoid", "LINKS", "Only tours that take none of these links"),
        ],
    )
}

pub(super) fn start() -> Arg {
    option("start", "SQUARES", "Only tours from these squares").short('s').help_heading(TOURS)
}

pub(super) fn played() -> Arg {
    option("played", "SQUARES", "Only tours that begin with these squares").help_heading(TOURS)
}

pub(super) fn end() -> Arg {
    option("end", "SQUARE", "Only tours whose last square is this").help_heading(TOURS)
}

pub(super) fn kind() -> Arg {
    let kind = option("kind", "KIND", "Only closed tours, or only open ones [default: all]");
    choice(kind, Kind::VARIANTS).help_heading(TOURS)
}

pub(super) fn clues() -> Arg {
    let help = "Only tours that fit this grid of some step numbers, with . for a blank and # for a \
                hole; it gives the board too; - is stdin";
    option("clues", "FILE", help).help_heading(TOURS)
}

pub(super) fn distinct() -> Arg {
    let help = "Only one of the tours that are alike under symmetry, reversal and, if closed, \
                choice of start";
    switch("distinct", help).help_heading(TOURS)
}

pub(super) fn new_seed() -> Arg {
    option("seed", "N", "The seed of the draws [default: a new one, named on stderr]")
}

pub(super) fn rule() -> impl Iterator<Item = Arg> {
    let order = "A tie goes to the first of these moves. As (down, right), the knight's digits 1 \
                 to 8 are (-1,-2) (-2,-1) (-2,1) (-1,2) (1,-2) (2,-1) (2,1) (1,2) [default: 12345678]";
    let tie_break = "What settles a tie before the order does [default: order]";
    let flags = [
        option("order", "DIGITS", order),
        choice(option("tie-break", "HOW", tie_break), TieBreak::VARIANTS),
        option("seed", "N", "The seed of the rule's draws [default: 0]"),
    ];
    under("Warnsdorff's rule", flags)
}

/// For a command that writes one file in place of stdout.
pub(super) fn output(formats: &[Format]) -> [Arg; 2] {
    let help = "The format of stdout, and of a file whose extension names none";
    let words = PossibleValuesParser::new(formats.iter().map(<&str>::from));
    let format = option("format", "FORMAT", "").help(format!("{help} [default: {}]", formats[0]));
    let file = "Write to this file instead, in the format of its extension";
    [
        format.short('f').value_parser(words).ignore_case(true),
        option("output", "FILE", file).short('o'),
    ]
    .map(|flag| flag.help_heading(OUTPUT))
}

/// For a command that prints its answer, and writes it to any number of files.
pub(super) fn outputs(formats: &[Format]) -> [Arg; 2] {
    let [format, file] = output(formats);
    let help = "Write this file too, in the format of its extension; may be given several times";
    [format, file.action(ArgAction::Append).help(help)]
}

pub(super) fn search() -> impl Iterator<Item = Arg> {
    let threads = "Threads to use [default: 0, which is every core, or RAYON_NUM_THREADS]";
    let memory = "The most memory for the whole process, like 500M or 2G (GiB) [default: 3/4 of \
                  what is free]";
    let time =
        "Give up after this long, like 30s or 2h [default: none, but 60s for solve and hint]";
    let progress =
        "Show progress on stderr; off a terminal, `always` prints a line every few seconds";
    let flags = [
        option("threads", "N", threads).short('j'),
        option("memory", "SIZE", memory),
        option("time-limit", "TIME", time),
        option("progress", "WHEN", progress)
            .value_parser(["auto", "always", "never"])
            .default_value("auto"),
        switch("quiet", "Print only answers and errors").short('q'),
    ];
    under("The search", flags)
}
