//! The consecutive elimination process: play the most accurate pair that is left, drop the loser, repeat.

use std::collections::BTreeMap;

/// One row of the LFA table, played on one sound.
#[derive(Clone, Copy, Debug)]
pub struct Duel {
    pub labels: [usize; 2],
    /// The SVM's own answer: above zero for the first label.
    pub decision: f32,
    /// The calibrated chance that the first label is the right one of the two.
    pub probability: f32,
}

impl Duel {
    pub fn winner(&self) -> usize {
        self.labels[usize::from(self.decision <= 0.0)]
    }
}

/// `left` has a bit for each label still in the running.
fn next_duel(duels: &[Duel], left: u32) -> Option<&Duel> {
    duels.iter().find(|duel| duel.labels.iter().all(|label| left & 1 << label != 0))
}

/// The paper's hard path: the duels that are played, in order. The last one's winner is the answer.
/// `duels` has every pair, the most accurate first.
pub fn eliminate(duels: &[Duel], labels: usize) -> Vec<Duel> {
    let mut left = (1 << labels) - 1;
    let mut path = Vec::new();
    while let Some(duel) = next_duel(duels, left) {
        left &= !(1 << (duel.labels[0] + duel.labels[1] - duel.winner()));
        path.push(*duel);
    }
    path
}

/// Each label's chance of being the last one left, when every duel is won with its probability.
pub fn survival(duels: &[Duel], labels: usize) -> Vec<f32> {
    let mut chances = vec![0.0; labels];
    // Dropping a label makes the set a smaller number, so the largest has all its chance gathered.
    let mut sets = BTreeMap::from([((1u32 << labels) - 1, 1.0)]);
    while let Some((left, chance)) = sets.pop_last() {
        let Some(duel) = next_duel(duels, left) else {
            chances[left.trailing_zeros() as usize] = chance;
            continue;
        };
        for (loser, odds) in duel.labels.into_iter().zip([1.0 - duel.probability, duel.probability])
        {
            *sets.entry(left & !(1 << loser)).or_default() += chance * odds;
        }
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 0 beats 1, 1 beats 2 and 2 beats 0, so only the order of play decides.
    fn circle() -> [Duel; 3] {
        [([0, 1], 0.9), ([1, 2], 0.8), ([0, 2], 0.3)].map(|(labels, probability)| Duel {
            labels,
            decision: probability - 0.5,
            probability,
        })
    }

    #[test]
    fn the_most_accurate_pair_plays_first() {
        let winners =
            |duels: &[Duel]| eliminate(duels, 3).iter().map(Duel::winner).collect::<Vec<_>>();
        let mut duels = circle();
        assert_eq!(winners(&duels), [0, 2]);
        duels.swap(0, 1);
        assert_eq!(winners(&duels), [1, 0]);
    }

    #[test]
    fn survival_adds_up_every_path() {
        let expected = [0.9 * 0.3, 0.1 * 0.8, 0.9 * 0.7 + 0.1 * 0.2];
        for (ours, known) in survival(&circle(), 3).iter().zip(expected) {
            assert!((ours - known).abs() < 1e-6);
        }
    }
}
