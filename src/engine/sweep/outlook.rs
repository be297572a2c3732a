//! Which profiles cannot be finished, for reasons that take no search.

use super::profile::Profile;

/// What the squares that are left ask of the frontier.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Outlook {
    pub(super) needs: Vec<Need>,
    pub(super) hub: Option<HubRoom>,
    /// The profile of a finished cycle, for each board whose last squares are all in the frontier.
    pub(super) finished: Vec<Profile>,
}

/// A square that cannot be sure of its two links from beyond the frontier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Need {
    /// Its own digit's low bit, if it is on the frontier.
    pub(super) own: u64,
    /// The low bits of its neighbours there.
    pub(super) near: u64,
    /// The links that it can have from elsewhere: 0 or 1.
    pub(super) beyond: u64,
    /// A profile with none of these bits may be of a shorter board, which has no such square.
    pub(super) proof: u64,
}

/// Of the squares to come: how many links of the hub they leave free, and how many may be an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct HubRoom {
    pub(super) free: u64,
    pub(super) takers: u64,
    pub(super) colours: Option<Colours>,
}

/// Where every move changes colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Colours {
    /// The low bits of the frontier's even squares, and those of its odd ones.
    pub(super) digits: [u64; 2],
    /// How many more of the squares that are left are even than odd.
    pub(super) surplus: i64,
}

impl Colours {
    /// How many more links the squares of one colour lack than those of the other.
    #[inline(always)]
    fn imbalance(self, profile: Profile) -> u64 {
        let [even, odd] = self.digits.map(|bits| {
            // A digit of 2 is given both its bits.
            i64::from((profile.0 & (3 * bits) | profile.0 >> 1 & bits).count_ones())
        });
        (2 * self.surplus - even + odd).unsigned_abs()
    }
}

impl Outlook {
    /// Drops hopeless profiles. The rules lose no tour:
    ///
    /// - *Early cycle.* With no loose end the cycle has closed, so every square must be on it.
    /// - *Starved.* What a square's open neighbours cannot give it, only the hub can.
    /// - *Colours.* A move gives a link to each colour, so only the hub can make up a difference.
    /// - *Idle hub.* Some square must be left to take each link that the hub lacks.
    #[inline(always)]
    pub(super) fn keep_hopeful(&self, profiles: &mut Vec<Profile>) {
        let mut lacks = vec![0_u64; profiles.len()];
        for &Need { own, near, beyond, proof } in &self.needs {
            for (lack, &Profile(digits)) in lacks.iter_mut().zip(&*profiles) {
                // Its own digit counts as so many open neighbours, on bits that `near` has not.
                let links = !digits >> 1 & near | digits & (3 * own) | digits >> 1 & own;
                let own = u64::from(links == 0)
                    + (!beyond & u64::from(links & links.wrapping_sub(1) == 0));
                *lack += if digits & proof == 0 { 0 } else { own };
            }
        }
        let mut kept = 0;
        for (index, lack) in lacks.into_iter().enumerate() {
            let profile = profiles[index];
            let is_fed = match self.hub {
                Some(HubRoom { free, takers, colours }) => {
                    let left = free.wrapping_sub(profile.0 % 4);
                    let imbalance = colours.map_or(0, |colours| colours.imbalance(profile));
                    (lack <= left) & (left <= takers) & (imbalance <= 2 - profile.0 % 4)
                }
                None => lack == 0,
            };
            profiles[kept] = profile;
            kept += usize::from(is_fed & (profile.ends() != 0 || self.finished.contains(&profile)));
        }
        profiles.truncate(kept);
    }
}
