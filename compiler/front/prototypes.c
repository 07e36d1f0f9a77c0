#include "compiler/front/prototypes.h"

#include "abi/convention.h"

static char letter_of(CXType type)
{
    switch (clang_getCanonicalType(type).kind) {
    case CXType_Float:
        return SIGNATURE_FLOAT;
    case CXType_Double:
        return SIGNATURE_DOUBLE;
    case CXType_Int:
    case CXType_UInt:
        return SIGNATURE_WORD;
    case CXType_Record:
    case CXType_LongDouble:
    case CXType_Complex:
        return SIGNATURE_UNSUPPORTED;
    default:
        return SIGNATURE_LONG;
    }
}

static enum CXChildVisitResult publish(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData text)
{
    if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor) ||
        clang_isInvalidDeclaration(cursor) || clang_getCursorLinkage(cursor) != CXLinkage_External ||
        clang_Cursor_isFunctionInlined(cursor)) {
        return cursor.kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse : CXChildVisit_Continue;
    }
    CXType type = clang_getCursorType(cursor);
    g_autoptr(GString) letters = g_string_new(NULL);
    g_string_append_c(letters, letter_of(clang_getResultType(type)));
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        g_string_append_c(letters, letter_of(clang_getArgType(type, i)));
    }
    if (clang_isFunctionTypeVariadic(type)) {
        g_string_append_c(letters, SIGNATURE_REST);
    }
    CXString name = clang_Cursor_getMangling(cursor);
    if (!g_str_has_prefix(clang_getCString(name), "_Z")) {
        g_string_append_printf(text,
                               "extern const char swemu_takes_%zu[] __asm__(\"swemu_takes.%s\") "
                               "__attribute__((weak, visibility(\"hidden\"))); "
                               "const char swemu_takes_%zu[] = \"%s\";\n",
                               ((GString *)text)->len, clang_getCString(name), ((GString *)text)->len,
                               letters->str);
    }
    clang_disposeString(name);
    return CXChildVisit_Continue;
}

void prototypes_publish(CXCursor declaration, GString *definitions)
{
    if (publish(declaration, declaration, definitions) == CXChildVisit_Recurse) {
        clang_visitChildren(declaration, publish, definitions);
    }
}
