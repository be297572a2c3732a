//! Counts as their residues, which take less memory each, and share no work.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::run::error::Error;

/// How a pass keeps its counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// In full.
    #[default]
    Exact,
    /// Modulo a number of so many bits.
    Residue(u32),
}

impl Width {
    /// The widths of residues, from the one that takes the fewest passes to the narrowest.
    pub(crate) const RESIDUES: [Self; 3] = [Self::Residue(64), Self::Residue(32), Self::NARROWEST];
    pub(crate) const NARROWEST: Self = Self::Residue(16);

    /// The bytes of a residue.
    pub(crate) fn bytes(self) -> Option<usize> {
        let Self::Residue(bits) = self else { return None };
        Some(bits.max(16).next_power_of_two() as usize / 8)
    }
}

/// A number from 2 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Modulus(u64);

impl Modulus {
    pub(crate) fn get(self) -> u64 {
        self.0
    }

    pub(crate) fn width(self) -> Width {
        Width::Residue(self.0.ilog2() + 1)
    }

    pub(crate) fn reduce(self, count: &BigUint) -> u64 {
        (count % self.0).iter_u64_digits().next().unwrap_or(0)
    }

    fn is_coprime_to(self, product: &BigUint) -> bool {
        self.reduce(product).gcd(&self.0) == 1
    }

    /// What `product` must be multiplied by to leave 1, unless the two have a common factor.
    fn inverse(self, product: &BigUint) -> Option<BigUint> {
        BigUint::from(self.reduce(product)).modinv(&self.0.into())
    }
}

/// Two moduli or more, with no common factor, in falling order. The first is the spare: the others
/// are enough for any count. So if one residue is wrong, what they give together is too large.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Moduli(Vec<Modulus>);

impl Moduli {
    /// The largest of this width, for counts of so many bits, unless it has too few.
    pub(crate) fn new(width: Width, count_bits: u64) -> Option<Self> {
        let Width::Residue(bits) = width else { return None };
        let spare = Modulus(u64::MAX >> (u64::BITS - bits));
        let (mut moduli, mut product) = (vec![spare], BigUint::from(spare.0));
        let mut candidates = (2..spare.0).rev().map(Modulus);
        while (&product / spare.0).bits() <= count_bits.max(1) {
            let next = candidates.find(|next| next.is_coprime_to(&product))?;
            moduli.push(next);
            product *= next.0;
        }
        Some(Self(moduli))
    }

    /// These, if they are such moduli.
    pub(crate) fn from_list(list: Vec<u64>) -> Option<Self> {
        let moduli = Self(list.into_iter().map(Modulus).collect());
        let is_sound = matches!(moduli.0[..], [_, .., Modulus(2..)])
            && moduli.0.is_sorted_by(|one, next| one > next)
            && moduli.steps().is_some();
        is_sound.then_some(moduli)
    }

    pub(crate) fn list(&self) -> &[Modulus] {
        &self.0
    }

    pub(crate) fn width(&self) -> Width {
        self.0[0].width()
    }

    /// For each modulus, the product of the smaller ones, and its inverse.
    fn steps(&self) -> Option<Vec<(BigUint, BigUint)>> {
        let (mut steps, mut product) = (Vec::new(), BigUint::from(1_u8));
        for modulus in self.0.iter().rev() {
            steps.push((product.clone(), modulus.inverse(&product)?));
            product *= modulus.0;
        }
        steps.reverse();
        Some(steps)
    }

    /// The counts that have these residues, a row for each modulus, by the Chinese remainder theorem.
    pub(crate) fn join(&self, rows: &[Vec<u64>]) -> Result<Vec<BigUint>, Error> {
        let steps = self.steps().expect("moduli have no common factor");
        let count = |place: usize| {
            let mut count = BigUint::ZERO;
            for ((modulus, row), (product, inverse)) in self.0.iter().zip(rows).zip(&steps).rev() {
                let gap = BigUint::from(row[place]) + (modulus.0 - modulus.reduce(&count));
                count += product * modulus.reduce(&(gap * inverse));
            }
            if count < steps[0].0 { Ok(count) } else { Err(Error::Inconsistent) }
        };
        (0..rows[0].len()).map(count).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn residues_give_the_count_back_and_any_flipped_bit_is_caught() {
        let largest = (BigUint::from(1_u8) << 150_u8) - 1_u8;
        for width in Width::RESIDUES {
            let moduli = Moduli::new(width, 150).unwrap();
            for count in [BigUint::ZERO, &largest / 12_345_u32, largest.clone()] {
                let rows = Vec::from_iter(moduli.0.iter().map(|m| vec![m.reduce(&count)]));
                assert_eq!(moduli.join(&rows).unwrap(), [count]);
                for (row, bit) in (0..rows.len()).flat_map(|row| (0..16).map(move |b| (row, b))) {
                    let mut flipped = rows.clone();
                    flipped[row][0] ^= 1 << bit;
                    assert!(matches!(moduli.join(&flipped), Err(Error::Inconsistent)));
                }
            }
        }
    }

    #[test]
    fn moduli_that_could_mislead_are_refused() {
        for list in [vec![], vec![7], vec![7, 9], vec![9, 6], vec![7, 1], vec![7, 0], vec![7, 7]] {
            assert_eq!(Moduli::from_list(list), None);
        }
        assert_eq!(Moduli::new(Width::Residue(4), 100), None);
    }
}
