//! Counts as their residues, which take less memory each, and share no work.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::run::error::Error;

/// A number from 2 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Modulus(u64);

impl Modulus {
    pub(crate) fn get(self) -> u64 {
        self.0
    }

    pub(crate) fn reduce(self, count: &BigUint) -> u64 {
        (count % self.0).iter_u64_digits().next().unwrap_or(0)
    }

    /// One count less another, both of which may be right only modulo a number.
    pub(crate) fn difference(modulus: Option<Self>, all: &BigUint, some: &BigUint) -> BigUint {
        all + some * modulus.map_or(0, Self::get) - some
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
    /// The bits of a new modulus. A word then has room for the steps between two carries.
    pub(crate) const BITS: u32 = 44;

    /// The largest of so many `bits`, for counts of so many, unless there are too few.
    pub(crate) fn new(bits: u32, count_bits: u64) -> Option<Self> {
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
        for bits in [16, 44, 64] {
            let moduli = Moduli::new(bits, 150).unwrap();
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
        assert_eq!(Moduli::new(4, 100), None);
    }
}
