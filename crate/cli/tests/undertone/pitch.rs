use undertone_core::contours;
use undertone_lab::audio;

/// The expected values are printed by `tests/reference/pitch.py`.
#[test]
fn pitch_and_voicing_agree_with_praat_on_real_speech() {
    let Some(emodb) = crate::corpus("emodb") else { return };
    let mut pairs = Vec::new();
    for line in include_str!("../reference/pitch.txt").lines() {
        let (name, praat) = line.split_once(' ').unwrap();
        let ours = contours(&audio::read(&emodb.join(name).with_extension("wav")).unwrap());
        pairs.extend(
            ours.iter()
                .step_by(5)
                .zip(praat.split(' '))
                .map(|(ours, hz)| (ours[15], hz.parse::<f32>().unwrap())),
        );
    }
    let same_voicing = pairs.iter().filter(|(ours, praat)| (*ours > 0.0) == (*praat > 0.0)).count();
    let mut errors: Vec<f32> = pairs
        .iter()
        .filter(|(ours, praat)| ours * praat > 0.0)
        .map(|(ours, praat)| (ours / praat - 1.0).abs())
        .collect();
    errors.sort_by(f32::total_cmp);
    let (median, most) = (errors[errors.len() / 2], errors[errors.len() * 9 / 10]);
    assert!(same_voicing as f32 > 0.85 * pairs.len() as f32, "{same_voicing} of {}", pairs.len());
    assert!(median < 0.015 && most < 0.05, "{median} and {most}");
}
