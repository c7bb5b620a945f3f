#include "Support/Resources.h"
#include "Support/Trivia.h"

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringSet.h"

namespace weir {

using Handle = DenseResourceElementsHandle;

static DialectResourceBlobManager &getBlobs(MLIRContext *context) {
  return Handle::getManagerInterface(context).getBlobManager();
}

/// The keys of the `dense_resource`s, as parts of `text`.
static SmallVector<StringRef> findKeys(StringRef text) {
  SmallVector<StringRef> keys;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, "dense_resource")))
    if (rest = skipTrivia(rest); rest.consume_front("<")) {
      rest = skipTrivia(rest);
      keys.push_back(rest.consume_front("\"") ? rest.split('"').first
                                              : rest.take_until([](char c) {
                                                  return llvm::isSpace(c) ||
                                                         c == '>' || c == '/';
                                                }));
    }
  return keys;
}

namespace {
/// An attribute or type that is kept as text names its blobs by the keys in the
/// file. This gives it, for each, the first key that has the same bytes.
class BlobRenamer {
public:
  BlobRenamer(MLIRContext *context, const llvm::SourceMgr &sources)
      : context(context), sources(sources) {}

  std::string rename(StringRef text) {
    std::string renamed;
    const char *copied = text.begin();
    for (StringRef key : findKeys(text)) {
      renamed.append(copied, key.begin()).append(findFirstKey(key));
      copied = key.end();
    }
    return renamed.append(copied, text.end());
  }

private:
  /// MLIR does not tell which key it has renamed to which. In a new context it
  /// renames none.
  AsmResourceBlob *findWritten(StringRef key) {
    if (!fresh) {
      fresh.emplace(context->getDialectRegistry(),
                    MLIRContext::Threading::DISABLED);
      fresh->allowUnregisteredDialects();
      ScopedDiagnosticHandler quiet(&*fresh, [](Diagnostic &) {});
      (void)parseSourceFile<ModuleOp>(
          sources, ParserConfig(&*fresh, /*verifyAfterParse=*/false));
    }
    auto *entry = getBlobs(&*fresh).lookup(key);
    return entry ? entry->getBlob() : nullptr;
  }

  StringRef findFirstKey(StringRef key) {
    DialectResourceBlobManager &blobs = getBlobs(context);
    SmallVector<DialectResourceBlobManager::BlobEntry *> versions;
    auto *entry = blobs.lookup(key);
    for (unsigned next = 1; entry;
         entry = blobs.lookup((key + "_" + Twine(next++)).str()))
      if (entry->getBlob())
        versions.push_back(entry);
    AsmResourceBlob *written = versions.size() > 1 ? findWritten(key) : nullptr;
    if (!written)
      return key;
    auto *same = llvm::find_if(versions, [&](auto *version) {
      return version->getBlob()->getData() == written->getData();
    });
    assert(same != versions.end() && "the first parse has read it too");
    return same == versions.begin() ? key : (*same)->getKey();
  }

  MLIRContext *context;
  const llvm::SourceMgr &sources;
  std::optional<MLIRContext> fresh;
};
} // namespace

static void renameBlobsInText(ModuleOp module, const llvm::SourceMgr &sources) {
  BlobRenamer renamer(module.getContext(), sources);
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](OpaqueAttr opaque) {
    return OpaqueAttr::get(opaque.getDialectNamespace(),
                           renamer.rename(opaque.getAttrData()),
                           opaque.getType());
  });
  replacer.addReplacement([&](OpaqueType opaque) {
    return OpaqueType::get(opaque.getDialectNamespace(),
                           renamer.rename(opaque.getTypeData()));
  });
  module.walk([&](Operation *op) {
    replacer.replaceElementsIn(op, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                               /*replaceTypes=*/true);
    if (Attribute properties =
            op->isRegistered() ? nullptr : op->getPropertiesAsAttribute())
      (void)op->setPropertiesFromAttribute(replacer.replace(properties),
                                           [&] { return op->emitError(); });
  });
}

void shareResources(ModuleOp module, const llvm::SourceMgr &sources) {
  llvm::StringSet<> written(
      llvm::from_range,
      findKeys(sources.getMemoryBuffer(sources.getMainFileID())->getBuffer()));
  if (written.empty())
    return;
  renameBlobsInText(module, sources);

  DialectResourceBlobManager &blobs = getBlobs(module.getContext());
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
