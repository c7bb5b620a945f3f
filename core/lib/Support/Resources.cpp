#include "Support/Resources.h"

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringSet.h"

namespace weir {

static constexpr StringLiteral kOpening = "dense_resource<";

/// An attribute that is kept as text names its blobs by the keys in the file.
/// Gives it, for each, the first key that has the bytes that were just parsed.
static OpaqueAttr renameBlobs(OpaqueAttr opaque,
                              DialectResourceBlobManager &blobs,
                              const llvm::StringSet<> &written) {
  auto parts = llvm::to_vector(llvm::split(opaque.getAttrData(), kOpening));
  std::string text = parts.front().str();
  for (StringRef part : llvm::drop_begin(parts)) {
    auto [name, rest] = part.split('>');
    StringRef key = name.trim("\" ");
    SmallVector<DialectResourceBlobManager::BlobEntry *> versions;
    auto *entry = blobs.lookup(key);
    for (unsigned next = 1; entry;
         entry = blobs.lookup((key + "_" + Twine(next++)).str()))
      if (entry->getBlob() &&
          (entry->getKey() == key || !written.contains(entry->getKey())))
        versions.push_back(entry);
    auto *same = llvm::find_if(versions, [&](auto *version) {
      return version->getBlob()->getData() ==
             versions.back()->getBlob()->getData();
    });
    text += formatv("{0}{1}>{2}", kOpening,
                    same == versions.begin() ? name : (*same)->getKey(), rest);
  }
  return OpaqueAttr::get(opaque.getDialectNamespace(), text, opaque.getType());
}

void shareResources(ModuleOp module, StringRef text) {
  llvm::StringSet<> written;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, kOpening)))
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
  replacer.addReplacement(
      [&](OpaqueAttr opaque) { return renameBlobs(opaque, blobs, written); });
  replacer.recursivelyReplaceElementsIn(module);
}

} // namespace weir
