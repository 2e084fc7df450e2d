// `compile_hlsl fxc|dxc -T PROFILE -E ENTRY FILE`: the command lines of Microsoft's two compilers,
// as far as the tests use them, for a machine that has only their libraries.

#include <d3dcompiler.h>
#include <stdio.h>
#include <windows.h>

// MinGW has no header for DXC. These are the parts of its COM interfaces that are called here; each
// table of methods starts with the three of IUnknown.
typedef struct {
    const void *text;
    SIZE_T size;
    UINT encoding;
} DxcBuffer;

typedef struct {
    struct {
        void *unknown[3];
        HRESULT (*GetStatus)(void *self, HRESULT *status);
        void *GetResult;
        HRESULT (*GetErrorBuffer)(void *self, ID3DBlob **messages);
    } *methods;
} IDxcOperationResult;

typedef struct {
    struct {
        void *unknown[3];
        HRESULT (*Compile)(void *self, const DxcBuffer *source, const wchar_t **arguments, UINT count,
                           void *includes, const GUID *wanted, IDxcOperationResult **result);
    } *methods;
} IDxcCompiler3;

static void *function(const char *library, const char *name) {
    void *found = GetProcAddress(LoadLibraryA(library), name);
    if (!found) {
        fprintf(stderr, "could not load %s from %s\n", name, library);
        exit(2);
    }
    return found;
}

static HRESULT fxc(DxcBuffer source, wchar_t *profile, wchar_t *entry, ID3DBlob **messages) {
    char narrow_profile[64], narrow_entry[64];
    snprintf(narrow_profile, sizeof narrow_profile, "%ls", profile);
    snprintf(narrow_entry, sizeof narrow_entry, "%ls", entry);
    pD3DCompile compile = function("d3dcompiler_47.dll", "D3DCompile");
    ID3DBlob *code;
    return compile(source.text, source.size, "source", NULL, NULL, narrow_entry, narrow_profile, 0, 0,
                   &code, messages);
}

static HRESULT dxc(DxcBuffer source, wchar_t *profile, wchar_t *entry, ID3DBlob **messages) {
    GUID compiler_class, compiler_interface, result_interface;
    IIDFromString(L"{73E22D93-E6CE-47F3-B5BF-F0664F39C1B0}", &compiler_class);
    IIDFromString(L"{228B4687-5A6A-4730-900C-9702B2203F54}", &compiler_interface);
    IIDFromString(L"{CEDB484A-D4E9-445A-B991-CA21CA157DC2}", &result_interface);
    HRESULT (*create)(GUID *, GUID *, IDxcCompiler3 **) = function("dxcompiler.dll", "DxcCreateInstance");
    const wchar_t *arguments[] = {L"-T", profile, L"-E", entry};

    IDxcCompiler3 *compiler;
    IDxcOperationResult *result;
    HRESULT status = create(&compiler_class, &compiler_interface, &compiler);
    if (SUCCEEDED(status)) {
        status = compiler->methods->Compile(compiler, &source, arguments, 4, NULL, &result_interface, &result);
    }
    if (SUCCEEDED(status)) {
        result->methods->GetStatus(result, &status);
        result->methods->GetErrorBuffer(result, messages);
    }
    return status;
}

int wmain(int count, wchar_t **arguments) {
    static char text[1 << 20];
    FILE *file = count == 7 ? _wfopen(arguments[6], L"rb") : NULL;
    if (!file) {
        fputs("usage: compile_hlsl fxc|dxc -T PROFILE -E ENTRY FILE\n", stderr);
        return 2;
    }
    DxcBuffer source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
    ID3DBlob *messages = NULL;
    HRESULT status = (wcscmp(arguments[1], L"fxc") == 0 ? fxc : dxc)(source, arguments[3], arguments[5], &messages);
    if (messages) {
        int size = messages->lpVtbl->GetBufferSize(messages);
        fprintf(stderr, "%.*s", size, (char *)messages->lpVtbl->GetBufferPointer(messages));
    }
    return FAILED(status);
}
