//! Counting through boxes of integers.

/// Steps to the next index within `size`, first axis fastest. False once it has been through all.
#[inline(always)]
pub(crate) fn advance(index: &mut [usize], size: &[usize]) -> bool {
    for (index, &size) in index.iter_mut().zip(size) {
        *index += 1;
        if *index < size {
            return true;
        }
        *index = 0;
    }
    false
}

/// The start and size of each piece, when a box that isn't empty is cut into pieces of `most`.
pub(crate) fn pieces(
    size: [usize; 4],
    most: [usize; 4],
) -> impl Iterator<Item = ([usize; 4], [usize; 4])> {
    let next = move |start: &[usize; 4]| {
        let mut next = *start;
        for axis in 0..4 {
            next[axis] += most[axis];
            if next[axis] < size[axis] {
                return Some(next);
            }
            next[axis] = 0;
        }
        None
    };
    std::iter::successors(Some([0; 4]), next).map(move |start| {
        (start, std::array::from_fn(|axis| most[axis].min(size[axis] - start[axis])))
    })
}

/// How far apart neighbours along each axis are in a buffer.
pub(crate) fn strides(size: [usize; 4]) -> [usize; 4] {
    [1, size[0], size[0] * size[1], size[0] * size[1] * size[2]]
}

#[inline(always)]
pub(crate) fn offset(index: [usize; 4], strides: [usize; 4]) -> usize {
    index[0] + index[1] * strides[1] + index[2] * strides[2] + index[3] * strides[3]
}
