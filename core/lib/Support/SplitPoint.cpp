#include "Support/SplitPoint.h"

namespace weir {

OpFoldResult getSplitPoint(scf::ForOp loop) {
  Type type = loop.getStep().getType();
  if (auto constant = loop->getAttrOfType<IntegerAttr>(kSplitAt)) {
    unsigned width = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                    : type.getIntOrFloatBitWidth();
    APInt point = constant.getValue();
    bool fits =
        loop.getUnsignedCmp() ? point.isIntN(width) : point.isSignedIntN(width);
    if (!fits)
      return {};
    return IntegerAttr::get(type, loop.getUnsignedCmp()
                                      ? point.zextOrTrunc(width)
                                      : point.sextOrTrunc(width));
  }
  auto position = loop->getAttrOfType<IntegerAttr>(kSplitArgument);
  auto function = loop->getParentOfType<FunctionOpInterface>();
  if (!position || !function ||
      position.getValue().uge(function.getNumArguments()))
    return {};
  Value point = function.getArgument(position.getValue().getZExtValue());
  return point.getType() == type ? point : OpFoldResult();
}

} // namespace weir
