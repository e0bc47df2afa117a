#include "report/Escaping.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace memlint::report {

static std::string escape(llvm::StringRef Bytes, bool KeepsControls) {
  std::string Text;
  const llvm::UTF8 *At = Bytes.bytes_begin();
  while (At != Bytes.bytes_end()) {
    const llvm::UTF8 *Next = At;
    llvm::UTF32 Code = 0;
    if (llvm::convertUTF8Sequence(&Next, Bytes.bytes_end(), &Code,
                                  llvm::strictConversion) !=
        llvm::conversionOK) {
      Text += "<" + llvm::toHex(llvm::ArrayRef(At++, 1)) + ">";
      continue;
    }
    if (KeepsControls || Code == '\t' || llvm::sys::unicode::isPrintable(Code))
      Text.append(At, Next);
    else
      Text += "<U+" + llvm::utohexstr(Code, false, Code > 0xffff ? 6 : 4) + ">";
    At = Next;
  }
  return Text;
}

std::string validUtf8(llvm::StringRef Bytes) { return escape(Bytes, true); }

std::string printable(llvm::StringRef Bytes) { return escape(Bytes, false); }

} // namespace memlint::report
