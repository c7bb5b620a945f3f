#include "Pipeline/Weights.h"

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/SetOperations.h"

namespace weir {

using Origin = std::pair<Location, Type>;

/// Replaces each elided constant of `module` by what `rename` gives for it.
static void forEachElided(ModuleOp module,
                          function_ref<Attribute(Origin, Attribute)> rename) {
  module.walk([&](Operation *op) {
    auto replace = [&](Attribute whole) {
      return whole.replace(
          [&](DenseResourceElementsAttr constant) -> Attribute {
            return constant.getRawHandle().getKey().starts_with("__elided__")
                       ? rename({op->getLoc(), constant.getType()}, constant)
                       : constant;
          });
    };
    if (DictionaryAttr old = op->getAttrDictionary(); !old.empty())
      if (Attribute now = replace(old); now != old)
        op->setAttrs(cast<DictionaryAttr>(now));
    if (Attribute old =
            op->isRegistered() ? nullptr : op->getPropertiesAsAttribute())
      (void)op->setPropertiesFromAttribute(replace(old), nullptr);
  });
}

bool nameElidedWeights(ModuleOp before, ModuleOp after) {
  DenseMap<Origin, std::array<unsigned, 2>> counts;
  for (auto [side, module] : llvm::enumerate(std::array{before, after}))
    forEachElided(module, [&](Origin origin, Attribute constant) {
      ++counts[origin][side];
      return constant;
    });
  if (counts.empty())
    return true;
  auto &blobs =
      DenseResourceElementsHandle::getManagerInterface(before.getContext());
  DenseMap<Origin, Attribute> names;
  bool areSame = true;
  unsigned made = 0;
  for (ModuleOp module : {before, after})
    forEachElided(module, [&](Origin origin, Attribute) {
      // Several from one place cannot be told apart, so each is like no other.
      bool isAlone = *llvm::max_element(counts[origin]) == 1;
      areSame &= isAlone && counts[origin][0] == counts[origin][1];
      Attribute &name = names[origin];
      if (!name || !isAlone)
        name = DenseResourceElementsAttr::get(
            cast<ShapedType>(origin.second),
            blobs.insert(formatv("weir.elided{0}", made++).str()));
      return name;
    });
  return areSame;
}

bool mayHaveRepackedWeights(ModuleOp before, ModuleOp after) {
  auto findUnpacked = [](ModuleOp module) {
    DenseSet<Attribute> found;
    module.walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](DenseResourceElementsAttr constant) {
        Type element = constant.getElementType();
        if (!constant.getRawHandle().getBlob() && element.isIntOrFloat() &&
            element.getIntOrFloatBitWidth() % 8)
          found.insert(constant);
      });
    });
    return found;
  };
  return !llvm::set_is_subset(findUnpacked(before), findUnpacked(after));
}

} // namespace weir
