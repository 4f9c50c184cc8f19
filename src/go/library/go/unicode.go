package unicode

var Han *RangeTable = new(RangeTable)
