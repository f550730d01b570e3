//! Why a text cannot be read as a fumen, and the limits on one.

pub const MAX_TEXT_BYTES: usize = 256 << 10;
pub const MAX_PAGES: usize = 2000;
/// A page repeats the comment of the last for free, so a short fumen could otherwise ask for a huge reply.
pub const MAX_BYTES_OF_ALL_COMMENTS: usize = 512 << 10;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FumenError {
    #[error("there is no fumen in the text; one starts with `v115@`")]
    NotFound,
    #[error("the fumen has version {0}, and only 115 and 110 can be read; open it at fumen.zui.jp and export it again")]
    UnknownVersion(String),
    #[error("the fumen is cut short in page {page}; copy all of it")]
    Cut { page: usize },
    #[error("page {page} of the fumen is damaged: {cause}; copy it again")]
    Damaged { page: usize, cause: &'static str },
    #[error("the text is longer than {} KiB, which is the limit for a position", MAX_TEXT_BYTES >> 10)]
    TooLong,
    #[error("the fumen has more than {MAX_PAGES} pages; split it")]
    TooManyPages,
    #[error("the comments of the fumen's pages add up to more than {} KiB; split it", MAX_BYTES_OF_ALL_COMMENTS >> 10)]
    TooManyComments,
}

/// What went wrong within a page.
pub enum PageError {
    Cut,
    Damaged(&'static str),
}

impl PageError {
    pub fn in_page(self, page: usize) -> FumenError {
        match self {
            Self::Cut => FumenError::Cut { page },
            Self::Damaged(cause) => FumenError::Damaged { page, cause },
        }
    }
}
