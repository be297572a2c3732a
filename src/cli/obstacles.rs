//! Notes on why some starts have no tour.

use destrier::{Obstacle, Question, Square, report};

use super::resources::SearchFlags;

/// Each look at a start takes time in line with the board. This many squares are looked at, at most.
const MOST_LOOKS: usize = 1 << 16;

/// Says why a search found no tour at all.
pub(super) fn note_none(search: &SearchFlags, question: &Question) {
    let mut looked_at = question.starts().take(1 + MOST_LOOKS / question.board().square_count());
    if looked_at.all(|start| question.obstacle(start).is_some()) {
        note(search, question, question.starts().collect());
    } else {
        search.note("no such tour: an exhaustive search found none");
    }
}

/// One line for each simple reason why some of `starts` have no tour.
pub(super) fn note(search: &SearchFlags, question: &Question, starts: Vec<Square>) {
    let board = question.board();
    let looked_at = &starts[..starts.len().min(1 + MOST_LOOKS / board.square_count())];
    let mut barred: Vec<(Obstacle, Vec<Square>)> = Vec::new();
    for (start, obstacle) in looked_at.iter().filter_map(|&s| Some((s, question.obstacle(s)?))) {
        match barred.iter_mut().find(|(known, _)| *known == obstacle) {
            Some((_, starts)) => starts.push(start),
            None => barred.push((obstacle, vec![start])),
        }
    }
    for (obstacle, found) in barred {
        let from = match found.len() {
            all if all == board.square_count() => "any start".to_owned(),
            _ if looked_at.len() < starts.len() => format!("{}, for one", board.name(found[0])),
            _ => report::some_squares(board, &found),
        };
        search.note(format_args!("no such tour from {from}: {}", obstacle.describe(board)));
    }
}
