//! Whole numbers, packed into as few bytes as hold them.

use base64::prelude::{BASE64_STANDARD, Engine};
use minoline_protocol::messages::Array;

/// An array that grows entry by entry. It has either numbers or bits.
pub struct Packer {
    bytes: Vec<u8>,
    /// The bytes of a number. They grow when one needs more.
    width: usize,
    has_bits: bool,
    /// The lengths of one entry's axes.
    axes: Vec<usize>,
    entries: usize,
}

impl Packer {
    pub fn of_numbers(axes: &[usize]) -> Self {
        Self { bytes: Vec::new(), width: 1, has_bits: false, axes: axes.to_vec(), entries: 0 }
    }

    pub fn of_bits(axes: &[usize]) -> Self {
        Self { has_bits: true, ..Self::of_numbers(axes) }
    }

    /// Adds an entry that is one number.
    #[inline]
    pub fn add(&mut self, number: impl Into<u64>) {
        self.entries += 1;
        self.push(number.into());
    }

    /// Adds an entry that is a list. It is cut, or filled with zeros, to the length of the axis.
    pub fn add_list(&mut self, numbers: impl Iterator<Item = u64>) {
        self.entries += 1;
        for number in numbers.chain(std::iter::repeat(0)).take(self.axes[0]) {
            self.push(number);
        }
    }

    /// Adds an entry of bits that are all zero, for the caller to set.
    pub fn add_bits(&mut self) -> Bits<'_> {
        self.entries += 1;
        let start = self.bytes.len();
        self.bytes.resize(start + self.axes.iter().product::<usize>().div_ceil(8), 0);
        Bits(&mut self.bytes[start..])
    }

    #[inline]
    fn push(&mut self, number: u64) {
        if self.width == 1
            && let Ok(byte) = u8::try_from(number)
        {
            return self.bytes.push(byte);
        }
        let needed = (u64::BITS - number.leading_zeros()).div_ceil(8).next_power_of_two();
        self.widen(needed as usize);
        self.bytes.extend_from_slice(&number.to_le_bytes()[..self.width]);
    }

    fn widen(&mut self, width: usize) {
        if width <= self.width {
            return;
        }
        let mut wider = vec![0; self.bytes.len() / self.width * width];
        for (to, from) in wider.chunks_exact_mut(width).zip(self.bytes.chunks_exact(self.width)) {
            to[..from.len()].copy_from_slice(from);
        }
        self.bytes = wider;
        self.width = width;
    }

    pub fn append(&mut self, mut later: Self) {
        self.widen(later.width);
        later.widen(self.width);
        self.bytes.extend(later.bytes);
        self.entries += later.entries;
    }

    pub fn into_array(self) -> Array {
        let mut array = Array::default();
        array.bits = if self.has_bits { 1 } else { 8 * self.width as u64 };
        array.shape = [self.entries].into_iter().chain(self.axes).map(|length| length as u64).collect();
        array.data = BASE64_STANDARD.encode(self.bytes);
        array
    }
}

/// The bits of one entry.
pub struct Bits<'a>(&'a mut [u8]);

impl Bits<'_> {
    pub fn set(&mut self, index: usize) {
        self.0[index / 8] |= 1 << (index % 8);
    }

    /// Sets the bits from `index` on that are set in `run`, which has at most 16.
    pub fn set_run(&mut self, index: usize, run: u64) {
        let mut shifted = run << (index % 8);
        for byte in self.0.iter_mut().skip(index / 8).take(3) {
            *byte |= shifted as u8;
            shifted >>= 8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_of(packer: Packer) -> (u64, Vec<u64>, Vec<u8>) {
        let array = packer.into_array();
        (array.bits, array.shape, BASE64_STANDARD.decode(array.data).unwrap())
    }

    #[test]
    fn numbers_take_the_width_of_the_largest_in_either_part() {
        let [mut narrow, mut wide] = [(); 2].map(|()| Packer::of_numbers(&[]));
        narrow.add(7_u8);
        for number in [1_u64, 0x01_0203, 0] {
            wide.add(number);
        }
        narrow.append(wide);
        assert_eq!(bytes_of(narrow), (32, vec![4], vec![7, 0, 0, 0, 1, 0, 0, 0, 3, 2, 1, 0, 0, 0, 0, 0]));
    }

    #[test]
    fn each_entry_of_bits_starts_a_new_byte() {
        let mut packer = Packer::of_bits(&[2, 10]);
        packer.add_bits().set_run(10, 0b10_0000_0011);
        packer.add_bits().set(0);
        assert_eq!(bytes_of(packer), (1, vec![2, 2, 10], vec![0, 0b1100, 0b1000, 1, 0, 0]));
    }
}
