//! What a reproduction found, apart from how it is shown.

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}
