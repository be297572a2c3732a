//! The options that say which board, and which of its tours.

use std::path::Path;

use super::{About, Remark, Request, Text, require};
use crate::board::{Board, Square};
use crate::check::Judge;
use crate::question::Question;
use crate::read::{self, List, Pairs};
use crate::report::board_title;
use crate::run::error::{Error, invalid};

/// The boards that the options give, with their holes, piece and wrap.
#[derive(Default)]
pub(super) struct Boards {
    /// None, if a text is to give the size.
    all: Vec<Board>,
    is_range: bool,
    /// The start that a map marks.
    pub(super) start: Option<Square>,
}

impl Boards {
    pub(super) fn first(&self) -> Option<&Board> {
        self.all.first()
    }
}

impl Request {
    /// The question of a command that takes one board.
    pub fn question(&self) -> Result<Question, Error> {
        let (question, marked) = self.question_from_anywhere()?;
        self.opened(question, marked)
    }

    /// The question without its starts, and the start that the map marks.
    pub(super) fn question_from_anywhere(&self) -> Result<(Question, Option<Square>), Error> {
        let boards = self.one_board()?;
        Ok((self.filtered(self.whole(&boards)?.swap_remove(0))?, boards.start))
    }

    /// A question for each board, and whether they were given as a range.
    pub(super) fn questions(&self) -> Result<(Vec<Question>, bool), Error> {
        let boards = self.completed_boards(self.bare_boards()?)?;
        let narrowed = |whole: Question| self.opened(self.filtered(whole)?, boards.start);
        let questions = self.whole(&boards)?.into_iter().map(narrowed);
        Ok((questions.collect::<Result<_, _>>()?, boards.is_range))
    }

    pub(super) fn one_board(&self) -> Result<Boards, Error> {
        let boards = self.bare_boards()?;
        require(
            !boards.is_range,
            match self.graph {
                Some(_) => "--graph: only count and compare take several graphs",
                None => "--board: only count and compare take a range of boards",
            },
        )?;
        self.completed_boards(boards)
    }

    fn bare_boards(&self) -> Result<Boards, Error> {
        if let Some(graph) = &self.graph {
            return self.graphs(graph);
        }
        Ok(match (&self.board, &self.map) {
            (Some(_), Some(_)) => return Err(invalid!("--map cannot be used with --board")),
            (Some(text), None) => sized(text).about("--board")?,
            (None, Some(map)) => self.drawn(map)?,
            (None, None) => Boards::default(),
        })
    }

    fn completed_boards(&self, boards: Boards) -> Result<Boards, Error> {
        let all = boards.all.into_iter().map(|board| self.completed(board));
        Ok(Boards { all: all.collect::<Result<_, _>>()?, ..boards })
    }

    fn graphs(&self, Text { name, text }: &Text) -> Result<Boards, Error> {
        let others = [
            ("board", self.board.is_some()),
            ("map", self.map.is_some()),
            ("clues", self.clues.is_some()),
            ("piece", self.piece.is_some()),
            ("wrap", self.wrap.is_some()),
        ];
        if let Some((other, _)) = others.into_iter().find(|&(_, is_given)| is_given) {
            return Err(invalid!("--graph cannot be used with --{other}"));
        }
        let title = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
        let graphs = read::read_graphs(text, title.trim_start_matches("--")).about(name)?;
        graphs.notes.iter().for_each(|note| self.say(Remark::Warning, format!("{name}: {note}")));
        Ok(Boards { is_range: graphs.boards.len() > 1, all: graphs.boards, start: None })
    }

    fn drawn(&self, Text { name, text }: &Text) -> Result<Boards, Error> {
        let map = read::read_map(text, self.hole_char.as_deref()).about(name)?;
        map.notes().iter().for_each(|note| self.say(Remark::Warning, format!("{name}: {note}")));
        Ok(Boards { all: vec![map.board().clone()], is_range: false, start: map.start() })
    }

    fn completed(&self, board: Board) -> Result<Board, Error> {
        let board = self.piece.into_iter().fold(board, Board::with_piece);
        let board = self.wrap.into_iter().fold(board, Board::with_wrap);
        let Some(text) = &self.holes else { return Ok(board) };
        let holes = self.pairs().read_set(text, &board);
        holes.and_then(|holes| board.with_holes(holes)).about("--holes")
    }

    /// Every tour of each board, or those that fit the clues, which give the board too.
    fn whole(&self, boards: &Boards) -> Result<Vec<Question>, Error> {
        if let Some(clues) = &self.clues {
            require(!boards.is_range, "--clues are for one board, and --board gives a range")?;
            return Ok(vec![self.clued(boards.first(), clues)?]);
        }
        let is_idle = self.hole_char.is_some() && self.map.is_none();
        require(!is_idle, "--hole-char needs --map or --clues")?;
        Ok(match &boards.all[..] {
            [] => vec![Question::new(self.completed(Board::new(6, 6)?)?)],
            all => all.iter().cloned().map(Question::new).collect(),
        })
    }

    /// Says what was read, since nothing in a grid of clues would show that a row was lost.
    fn clued(&self, board: Option<&Board>, Text { name, text }: &Text) -> Result<Question, Error> {
        let (question, notes) = self.reader(board)?.read_clues(text).about(name)?;
        let count = question.clues().map_or(0, |clues| clues.iter().len());
        let (board, plural) = (board_title(question.board()), if count == 1 { "" } else { "s" });
        let remark = if notes.is_empty() { Remark::Note } else { Remark::Warning };
        let notes = String::from_iter(notes.iter().map(|note| format!(" ({note})")));
        self.say(remark, format!("{name}: {count} clue{plural} on {board}{notes}"));
        Ok(question)
    }

    /// A judge who knows what the options say of the board, which may be less than its size.
    pub(super) fn reader(&self, board: Option<&Board>) -> Result<Judge, Error> {
        let judge = self.pairs.into_iter().fold(Judge::new(), Judge::with_pairs);
        let judge = self.piece.into_iter().fold(judge, Judge::with_piece);
        let judge = self.wrap.into_iter().fold(judge, Judge::with_wrap);
        // A map has all its holes, so its mark for them must not let a grid add more.
        let mark = self.hole_char.as_deref().filter(|_| self.map.is_none());
        let judge = mark.into_iter().fold(judge, Judge::with_hole_char);
        Ok(match (board, &self.holes) {
            (Some(board), _) => judge.with_board(board.clone()),
            (None, Some(text)) => judge.with_holes(self.squares(text, None).about("--holes")?),
            (None, None) => judge,
        })
    }

    /// Narrows a question to the links, the kind, the played moves and the end.
    pub(super) fn filtered(&self, question: Question) -> Result<Question, Error> {
        let mut board = question.board().clone();
        if let Some(text) = &self.used {
            board = self
                .pairs()
                .read_links(text, &board)
                .and_then(|links| board.with_used(links))
                .about("--use")?;
        }
        if let Some(text) = &self.avoided {
            board = self
                .pairs()
                .read_links(text, &board)
                .and_then(|links| board.with_avoided(links))
                .about("--avoid")?;
        }
        let mut question = self.kind.into_iter().fold(question.on(board)?, Question::with_kind);
        if let Some(text) = &self.played {
            require(self.start.is_none(), "--start cannot be used with --played")?;
            let board = question.board();
            let played = self.pairs().read_path(text, board).about("--played")?;
            self.name_pairs("--played", List::read_path(text, Some(board))?, board);
            question = question.with_played(played).about("--played")?;
        }
        if let Some(text) = &self.end {
            let end = self.pairs().read_square(text, question.board());
            question = end.and_then(|end| question.with_end(end)).about("--end")?;
        }
        Ok(question)
    }

    /// Narrows a question to the squares of `--start`, or else to the start that the map marks.
    pub(super) fn opened(
        &self,
        question: Question,
        marked: Option<Square>,
    ) -> Result<Question, Error> {
        let board = question.board();
        match (&self.start, marked) {
            (Some(text), _) => {
                let starts = self.pairs().read_set(text, board).about("--start")?;
                self.name_pairs("--start", self.squares(text, Some(board))?, board);
                question.with_starts(starts).about("--start")
            }
            (None, Some(start)) if question.played().is_none() => {
                let name = board.name(start);
                self.note(format!("the map marks the start on {name}"));
                question.with_starts([start]).about("the map's start")
            }
            _ => Ok(question),
        }
    }

    pub(super) fn pairs(&self) -> Pairs {
        self.pairs.unwrap_or_default()
    }

    /// A set of squares that need not be on the board, which may not be known yet.
    pub(super) fn squares(&self, text: &str, board: Option<&Board>) -> Result<List, Error> {
        Ok(List::read_set(text, board)?.with_pairs(self.pairs()))
    }

    /// Names the squares of a list that has pairs. Contest problems put the column first, and a
    /// start on the wrong square would go unseen.
    pub(super) fn name_pairs(&self, source: &str, list: List, board: &Board) {
        let list = list.with_pairs(self.pairs());
        let squares = Vec::from_iter(list.squares([board.rows(), board.cols()]).flatten());
        if list.has_pairs() && !squares.is_empty() {
            let names = board.some_names(&squares);
            self.note(format!("{source} is {names}, since {}", self.pairs().note()));
        }
    }
}

/// Reads a size, a range, or a board as an answer names it, with its holes, piece and wrap.
fn sized(text: &str) -> Result<Boards, Error> {
    let (all, is_range) = match read::read_sizes(text) {
        Ok(sizes) => (sizes.boards().collect(), sizes.is_range()),
        Err(error) => (vec![text.parse().or(Err(error))?], false),
    };
    Ok(Boards { all, is_range, start: None })
}
