//! The allocator's size classes.

use super::{Feature, PAGE_BYTES, Release};

/// Each size class as `(bytes in one object, pages in one span)`, as the runtime has them from Go 1.16. Earlier
/// releases lack the class of 24 bytes. Source: `runtime/sizeclasses.go`.
#[rustfmt::skip]
const CLASSES: [(u16, u8); 67] = [
    (8, 1), (16, 1), (24, 1), (32, 1), (48, 1), (64, 1), (80, 1), (96, 1), (112, 1),
    (128, 1), (144, 1), (160, 1), (176, 1), (192, 1), (208, 1), (224, 1), (240, 1), (256, 1),
    (288, 1), (320, 1), (352, 1), (384, 1), (416, 1), (448, 1), (480, 1), (512, 1), (576, 1),
    (640, 1), (704, 1), (768, 1), (896, 1), (1024, 1), (1152, 1), (1280, 1), (1408, 2), (1536, 1),
    (1792, 2), (2048, 1), (2304, 2), (2688, 1), (3072, 3), (3200, 2), (3456, 3), (4096, 1), (4864, 3),
    (5376, 2), (6144, 3), (6528, 4), (6784, 5), (6912, 6), (8192, 1), (9472, 7), (9728, 6), (10240, 5),
    (10880, 4), (12288, 3), (13568, 5), (14336, 7), (16384, 2), (18432, 9), (19072, 7), (20480, 5), (21760, 8),
    (24576, 3), (27264, 10), (28672, 7), (32768, 4),
];

/// One of the fixed sizes that small allocations are rounded up to.
///
/// ```
/// use mdbook_slicegrow::runtime::Release;
///
/// let class = "1.15".parse::<Release>()?.size_classes().nth(3).expect("there are 66");
/// assert_eq!((class.number, class.bytes, class.objects(), class.tail_waste()), (4, 48, 170, 32));
/// # Ok::<(), mdbook_slicegrow::runtime::UnknownRelease>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SizeClass {
    /// The position of this class in the release's table of classes, counted from 1.
    pub number: u8,
    /// The bytes in one object.
    pub bytes: u64,
    /// The bytes in one span, the run of pages that is cut into such objects.
    pub span: u64,
}

impl SizeClass {
    /// How many objects of this class fit in one span.
    pub fn objects(self) -> u64 {
        self.span / self.bytes
    }

    /// The bytes left over at the end of a span.
    pub fn tail_waste(self) -> u64 {
        self.span % self.bytes
    }
}

impl Release {
    /// The release's size classes, smallest first.
    pub fn size_classes(self) -> impl Iterator<Item = SizeClass> {
        let classes = CLASSES.iter().filter(move |(bytes, _)| *bytes != 24 || self.has(Feature::Class24));
        classes.zip(1..).map(|(&(bytes, pages), number)| SizeClass {
            number,
            bytes: bytes.into(),
            span: u64::from(pages) * PAGE_BYTES,
        })
    }
}
