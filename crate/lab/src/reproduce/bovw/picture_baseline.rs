//! The paper's first baseline: HOG, LBP and colour histograms on a 2 x 2 grid of the picture.

use std::f32::consts::PI;
use undertone_core::bovw::{Picture, SIDE_PX};

const ORIENTATIONS: usize = 9;
/// Uniform patterns by their number of bright neighbours, and one bin for all others (Ojala et al., 2002).
const PATTERNS: usize = 10;
const SHADES: usize = 8;
const CELL_VALUES: usize = ORIENTATIONS + PATTERNS + 3 * SHADES;
/// Round a pixel, counted from its lower left neighbour.
const RING: [(usize, usize); 8] = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)];

pub fn features(picture: &Picture) -> Vec<f32> {
    let grey = picture.brightness();
    let mut cells = [[0.0; CELL_VALUES]; 4];
    for (x, y) in (1..grey.len() - 1).flat_map(|x| (1..SIDE_PX - 1).map(move |y| (x, y))) {
        let cell = &mut cells[2 * (2 * x / grey.len()) + 2 * y / SIDE_PX];
        let (dx, dy) = (grey[x + 1][y] - grey[x - 1][y], grey[x][y + 1] - grey[x][y - 1]);
        cell[(dy.atan2(dx).rem_euclid(PI) / PI * ORIENTATIONS as f32) as usize % ORIENTATIONS] +=
            dx.hypot(dy);

        let bits = RING.iter().fold(0u8, |bits, (i, j)| {
            bits << 1 | u8::from(grey[x + i - 1][y + j - 1] >= grey[x][y])
        });
        let uniform = (bits ^ bits.rotate_left(1)).count_ones() <= 2;
        cell[ORIENTATIONS + if uniform { bits.count_ones() as usize } else { PATTERNS - 1 }] += 1.0;

        for (channel, value) in
            picture.palette.colour(picture.columns[x][y]).into_iter().enumerate()
        {
            cell[ORIENTATIONS
                + PATTERNS
                + channel * SHADES
                + ((value * SHADES as f32) as usize).min(SHADES - 1)] += 1.0;
        }
    }
    for cell in &mut cells {
        let (gradients, counts) = cell.split_at_mut(ORIENTATIONS);
        for histogram in [gradients, counts] {
            let total = histogram.iter().sum::<f32>() + 1e-9;
            histogram.iter_mut().for_each(|bin| *bin /= total);
        }
    }
    cells.concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use undertone_core::bovw::Palette;

    /// Brighter upwards: every gradient is at 90 degrees, and five neighbours are as bright or brighter.
    #[test]
    fn a_ramp_has_one_orientation_and_one_pattern() {
        let ramp = std::array::from_fn(|y| y as f32 / SIDE_PX as f32);
        let values = features(&Picture { columns: vec![ramp; SIDE_PX], palette: Palette::Heat });
        for cell in values.chunks(CELL_VALUES) {
            assert!(cell[4] > 0.999 && (cell[ORIENTATIONS + 5] - 0.25).abs() < 1e-3, "{cell:?}");
        }
    }
}
