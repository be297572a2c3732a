//! A block as a grid of clues. No moves vouch for such a reading, so it assumes less than a tour's.

use super::grids::Rows;
use crate::read::prose::values;
use crate::read::token::{Gap, Item, Sign, Token, split, tokens};
use crate::read::{Block, Grid, Problem};

impl Block<'_> {
    /// The grids that it may be, from the one with the most labels taken off to the one with none.
    /// There is at least one.
    pub(crate) fn clue_grids(self) -> Result<Vec<Grid>, Problem> {
        self.refuse_mixed_blanks()?;
        let (mut grids, mut problem) = (Vec::new(), None);
        let body = self.below_size();
        for whole in Rows::find(body) {
            for rows in Rows::without_labels(vec![whole.clone()]) {
                match Grid::from_rows(self.text, &rows.rows) {
                    Ok(grid) if lost_only_labels(&whole.rows, &rows.rows) => grids.push(grid),
                    Ok(_) => {}
                    Err(own) => problem = problem.or(Some(own)),
                }
            }
            if let Some(grid) = grids.first() {
                return body.refuse_lost_rows(grid.size[1].into()).map(|()| grids);
            }
        }
        Err(problem.unwrap_or_else(|| Problem::new("there is no grid here").at(self.at())))
    }

    /// The block less a first line that gives the size of the rest.
    fn below_size(self) -> Self {
        let lines: Vec<&[Token]> = self.lines().collect();
        let sides = Vec::from_iter(lines[0].iter().map(|t| t.number().map(|side| side as usize)));
        match (&sides[..], &lines[1..]) {
            (&[Some(rows), Some(cols)] | &[Some(rows @ cols)], rest @ [first, ..])
                if [rows, cols] == [rest.len(), first.len()] && cols > sides.len() =>
            {
                self.of(&self.tokens[sides.len()..])
            }
            _ => self,
        }
    }

    /// Beside other blanks, a cross may well be meant for a hole.
    fn refuse_mixed_blanks(self) -> Result<(), Problem> {
        let cross =
            self.tokens.iter().find(|t| matches!(t.item, Item::X | Item::Sign(Sign::Cross)));
        match cross.filter(|_| self.tokens.iter().any(Token::is_blank)) {
            Some(cross) => {
                Err(cross.is(self.text, "unclear: write # for a hole and . for a blank"))
            }
            None => Ok(()),
        }
    }

    /// A row with a word in it looks like prose, and the grid would be whole without it.
    fn refuse_lost_rows(self, width: usize) -> Result<(), Problem> {
        let is_kept = |token: &Token| self.tokens.binary_search_by_key(&token.at, |t| t.at).is_ok();
        let is_row = |line: &&[Token]| {
            let blanks = line.iter().filter(|token| token.is_blank()).count();
            line.len() >= width
                && blanks > 1
                && 2 * blanks + 1 >= width
                && !line.iter().any(is_kept)
        };
        let all = tokens(self.text)?;
        let mut lost = split(&all, Gap::LINE).filter(is_row).flatten();
        if let Some(word) = lost.find(|token| !token.is_sign() && token.number().is_none()) {
            return Err(word.is(self.text, "no clue: a grid has numbers, . and #"));
        }
        let follows_prose = |t: &&Token| t.gap.has(Gap::TITLE) && !t.gap.has(Gap::CAPTION);
        match self.tokens[1..].iter().find(follows_prose) {
            Some(token) => Err(token.problem("words come between this row and the one before")),
            None => Ok(()),
        }
    }
}

/// Whether each line that was left out has a label for every column.
fn lost_only_labels(lines: &[&[Token]], rows: &[&[Token]]) -> bool {
    let is_kept = |line: &[Token]| rows.iter().any(|row| line.iter().any(|t| t.at == row[0].at));
    lines.iter().all(|line| is_kept(line) || values(line) == rows[0].len())
}
