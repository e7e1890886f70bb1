//! Each paper's experiments, with its own figures beside ours.

pub mod report;
