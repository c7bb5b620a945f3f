#include "Support/Resources.h"

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringSet.h"

namespace weir {

void shareResources(ModuleOp module, StringRef text) {
  llvm::StringSet<> written;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "dense_resource<")))
    written.insert(rest.split('>').first.trim("\" "));
  if (written.empty())
    return;

  using Handle = DenseResourceElementsHandle;
  DialectResourceBlobManager &blobs =
      Handle::getManagerInterface(module.getContext()).getBlobManager();
  // The keys in use as written. Nothing else may take one of these.
  llvm::StringSet<> taken;
  module.walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](DenseResourceElementsAttr constant) {
      taken.insert(constant.getRawHandle().getKey());
    });
  });

  AttrTypeReplacer replacer;
  replacer.addReplacement([&](DenseResourceElementsAttr constant) {
    Handle handle = constant.getRawHandle();
    StringRef key = handle.getKey().rsplit('_').first;
    if (written.contains(handle.getKey()) || taken.contains(key))
      return constant;
    DialectResourceBlobManager::BlobEntry *first = blobs.lookup(key);
    if (!first || (first->getBlob() && handle.getBlob() &&
                   first->getBlob()->getData() != handle.getBlob()->getData()))
      return constant;
    if (!first->getBlob() && handle.getBlob())
      first->setBlob(std::move(*handle.getBlob()));
    return DenseResourceElementsAttr::get(constant.getType(),
                                          Handle(first, handle.getDialect()));
  });
  replacer.recursivelyReplaceElementsIn(module);
}

} // namespace weir
