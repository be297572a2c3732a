//! The vertices of a graph by their names, which may hold any character.

use itertools::Itertools;
use serde_json::Deserializer;

use crate::board::{Board, Square};
use crate::run::error::{Error, invalid};

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;-–>→'()[]".contains(symbol)
}

/// Each vertex of a list, with whether a dash comes before it. A name may be in double quotes, as in
/// JSON, and must be if it could be taken for several.
pub(crate) fn read(text: &str, board: &Board) -> Result<Vec<(Square, bool)>, Error> {
    if let Some(only) = board.square(text.trim()) {
        return Ok(vec![(only, false)]);
    }
    let (mut all, mut rest, mut has_dash) = (Vec::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let (square, len) = if first == '"' { quoted(rest, board)? } else { bare(rest, board)? };
        all.extend(square.map(|square| (square, std::mem::take(&mut has_dash))));
        // What follows a name is no part of the next, so `1-2` is not 1 and -2.
        let gap = rest[len..].chars().next().filter(|&next| is_separator(next));
        has_dash |= matches!(gap, Some('-' | '–'));
        rest = &rest[len + gap.map_or(0, char::len_utf8)..];
    }
    Ok(all)
}

/// The vertex at the front of a text, and the bytes of its name.
fn quoted(text: &str, board: &Board) -> Result<(Option<Square>, usize), Error> {
    let mut strings = Deserializer::from_str(text).into_iter::<String>();
    let name =
        strings.next().and_then(Result::ok).ok_or_else(|| invalid!("a quote is not closed"))?;
    Ok((Some(board.square(&name).ok_or_else(|| unknown(&name, board))?), strings.byte_offset()))
}

/// The same, or nothing before a separator.
fn bare(text: &str, board: &Board) -> Result<(Option<Square>, usize), Error> {
    let gaps =
        text.char_indices().take(Board::MAX_NAME + 1).filter(|&(_, symbol)| is_separator(symbol));
    let ends = gaps.map(|(end, _)| end).chain([text.len()]);
    match ends.filter_map(|end| Some((board.square(&text[..end])?, end))).at_most_one() {
        Ok(Some((square, len))) => Ok((Some(square), len)),
        Ok(None) if text.starts_with(is_separator) => Ok((None, 0)),
        Ok(None) => Err(unknown(text.split(is_separator).next().unwrap_or(text), board)),
        Err(names) => {
            let names = names.map(|(square, _)| board.word(square)).join(" or ");
            Err(invalid!("this could be {names}: put each name in double quotes"))
        }
    }
}

fn unknown(name: &str, board: &Board) -> Error {
    let example = board.squares().take(2).map(|own| board.word(own)).join(" ");
    invalid!(
        "the graph has no vertex {:?}; its first are {example}",
        String::from_iter(name.chars().take(40))
    )
}
