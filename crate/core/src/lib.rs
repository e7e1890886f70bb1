//! Samples in, readings out. This crate knows no browser, file, thread or clock.
