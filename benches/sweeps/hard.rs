//! Random questions past 64 squares. Their colours pair up, so that counting them settles few.

use destrier::{Board, Kind, Question, Rule, Square, TieBreak};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{board, pick};

fn between(random: &mut ChaCha8Rng, least: u16, most: u16) -> u16 {
    least + (random.next_u32() % u32::from(most - least + 1)) as u16
}

fn is_odd(square: Square) -> bool {
    (square.row() + square.col()) % 2 == 1
}

/// The board less `count` of its squares. Each is of the commoner colour, and so are any more that
/// it takes to bring the colours within one of each other.
fn with_holes(random: &mut ChaCha8Rng, board: Board, count: usize) -> Board {
    let (odd, even): (Vec<Square>, Vec<Square>) = board.squares().partition(|&s| is_odd(s));
    let (mut colours, mut holes) = ([odd, even], Vec::new());
    while holes.len() < count || colours[0].len().abs_diff(colours[1].len()) > 1 {
        let coin = random.next_u32() as usize % 2;
        let colour = &mut colours[usize::from(colours[1].len() + coin > colours[0].len())];
        holes.push(colour.swap_remove(random.next_u32() as usize % colour.len()));
    }
    board.with_holes(holes).expect("squares are left")
}

/// Up to `most` moves from `start`: at random, or the rule's with a few random ones at the end.
fn play(random: &mut ChaCha8Rng, board: &Board, start: Square, most: usize) -> Vec<Square> {
    let (mut played, mut moves) = (vec![start], random.next_u32() as usize % most);
    if pick(random, &[true, false]) {
        let rule = Rule::new().with_tie_break(TieBreak::Random).with_seed(random.next_u64());
        played =
            rule.route(board, &played, &destrier::Unwatched).expect("a start").squares().to_vec();
        played.truncate(1 + moves);
        moves = random.next_u32() as usize % 4;
    }
    for _ in 0..moves.min(40) {
        let near = board.neighbours(played[played.len() - 1]);
        let moves: Vec<Square> = near.filter(|next| !played.contains(next)).collect();
        played.extend((!moves.is_empty()).then(|| pick(random, &moves)));
    }
    played
}

/// A question of any kind, perhaps with a start or played moves, and perhaps with an end.
fn ask(random: &mut ChaCha8Rng, board: Board) -> Question {
    let squares: Vec<Square> = board.squares().collect();
    let (odd, is_even_count) =
        (squares.iter().filter(|&&s| is_odd(s)).count(), squares.len().is_multiple_of(2));
    let coloured =
        |odd: bool| Vec::from_iter(squares.iter().copied().filter(|&s| is_odd(s) == odd));
    let starts_odd =
        if is_even_count { pick(random, &[true, false]) } else { 2 * odd > squares.len() };
    let (start, end) =
        (pick(random, &coloured(starts_odd)), pick(random, &coloured(starts_odd != is_even_count)));
    let kinds = [Kind::All, Kind::All, Kind::Open, Kind::Closed];
    let kind = pick(random, &kinds[..3 + usize::from(is_even_count)]);
    let played = play(random, &board, start, squares.len() / 2);
    let question = Question::new(board).with_kind(kind);
    let question = match random.next_u32() % 3 {
        0 => question,
        1 => question.with_starts([start]).expect("a square of the board"),
        _ => question.with_played(played).expect("legal moves"),
    };
    let has_end = kind != Kind::Closed && end != start && random.next_u32().is_multiple_of(3);
    if has_end { question.with_end(end).expect("another square") } else { question }
}

/// A board 3 to 5 wide and up to 500 long, with up to 20 holes.
pub(super) fn narrow(seed: u64) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let longest = pick(random, &[40, 100, 500]);
    let (width, length, holes) =
        (between(random, 3, 5), between(random, 24, longest), between(random, 0, 20));
    let whole = if seed.is_multiple_of(2) { board(width, length) } else { board(length, width) };
    let holes = pick(random, &[holes, holes / 4]);
    let board = with_holes(random, whole, holes.into());
    ask(random, board)
}

/// A board of 9×9 to 12×12, with up to 20 holes.
pub(super) fn middling(seed: u64) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (whole, holes) =
        (board(between(random, 9, 12), between(random, 9, 12)), between(random, 0, 20));
    let board = with_holes(random, whole, holes.into());
    ask(random, board)
}

/// A board up to 60×60, or 4 to 8 wide and up to 2000 long, with up to a tenth of holes.
pub(super) fn roomy(seed: u64) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let ((least, most), longest) = pick(random, &[((13, 60), 60), ((13, 60), 60), ((4, 8), 2000)]);
    let whole = board(between(random, least, most), between(random, 13, longest));
    let holes = whole.square_count() / pick(random, &[10, 20, 50, 1000]);
    let board = with_holes(random, whole, holes);
    ask(random, board)
}

/// A frame, or the squares of a random walk with perhaps two left out.
pub(super) fn sparse(seed: u64) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (whole, width) =
        (board(between(random, 11, 40), between(random, 11, 40)), between(random, 2, 4));
    let is_inner = |line: u16, side: u16| (width..side - width).contains(&line);
    let mut kept: Vec<Square> = whole.squares().collect();
    if seed.is_multiple_of(3) {
        kept.retain(|s| !is_inner(s.row(), whole.rows()) || !is_inner(s.col(), whole.cols()));
    } else {
        let (all, length) = (std::mem::take(&mut kept), between(random, 20, 300));
        while kept.len() < 20 {
            kept = vec![pick(random, &all)];
            for _ in 0..length {
                let moves = Vec::from_iter(
                    whole.neighbours(kept[kept.len() - 1]).filter(|s| !kept.contains(s)),
                );
                kept.extend((!moves.is_empty()).then(|| pick(random, &moves)));
            }
        }
    }
    let holes = Vec::from_iter(whole.squares().filter(|square| !kept.contains(square)));
    let (shape, holes) =
        (whole.with_holes(holes).expect("squares are left"), pick(random, &[0, 0, 2]));
    let board = with_holes(random, shape, holes);
    ask(random, board)
}

/// Another piece, or a wrap, on up to 20×20 with up to six holes.
pub(super) fn leaper(seed: u64) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let piece =
        pick(random, &["knight", "wazir", "king", "zebra", "giraffe", "fiveleaper", "0:3,2:2"]);
    let wrap =
        pick(random, &["cols", "both", "none", "none"][..if piece == "knight" { 2 } else { 4 }]);
    let (rows, cols, holes) =
        (between(random, 4, 20), between(random, 6, 20), between(random, 0, 6));
    let whole = format!("{rows}x{cols} piece={piece} wrap={wrap}").parse().expect("a board");
    let board = with_holes(random, whole, holes.into());
    ask(random, board)
}

/// A game on a square board.
pub(super) fn game(side: u16, seed: u64) -> Question {
    let (random, board) = (&mut ChaCha8Rng::seed_from_u64(seed), board(side, side));
    let start = pick(random, &Vec::from_iter(board.squares()));
    let (played, kind) = (
        play(random, &board, start, board.square_count()),
        pick(random, &[Kind::All, Kind::Open, Kind::Closed]),
    );
    Question::new(board).with_kind(kind).with_played(played).expect("legal moves")
}

/// A square board with this share of holes, none of them within three squares of an edge.
pub(super) fn pitted(side: u16, percent: usize) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(side.into());
    let inner =
        with_holes(random, board(side - 6, side - 6), usize::from(side).pow(2) * percent / 100);
    let holes = inner.holes().map(|hole| Square::new(hole.row() + 3, hole.col() + 3));
    Question::new(board(side, side).with_holes(holes).expect("squares are left"))
}
