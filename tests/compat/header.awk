# Writes C that compiles after today's headers only if they keep all that a release's declared.
#
#   awk -v fixed='STRUCT...' -f header.awk RELEASE.i TODAY.i
#
# The two files are the preprocessed headers. `fixed` names the structs that may not grow.

FILENAME == ARGV[1] { release = release " " $0 }
FILENAME == ARGV[2] { today = today " " $0 }

function find_all(text, pattern, found,    count) {
    while (match(text, pattern)) {
        found[++count] = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
    }
    if (!count) print "#error The headers have nothing like " pattern
    return count
}

function body_of(definition) {
    sub(/^[^{]*[{]/, "", definition)
    sub(/[}]$/, "", definition)
    return definition
}

function name_of(definition,    words) {
    split(definition, words)
    return words[2]
}

function members_of(definition, members,    body, count, i) {
    body = body_of(definition)
    gsub(/[)] *[(][^)]*[)]/, "", body) # a function pointer's parameters
    gsub(/\[[^]]*\]/, "", body)
    count = find_all(body, "[A-Za-z_0-9]+ *[,;]", members)
    for (i = 1; i <= count; i++) sub(/ *[,;]/, "", members[i])
    return count
}

function require(condition, message) {
    printf "_Static_assert(%s, \"%s\");\n", condition, message
}

function check_enum(definition,    body, names, count, i) {
    body = body_of(definition)
    count = find_all(body, "GF_[A-Z_0-9]+", names)
    gsub(/GF_/, "OLD_GF_", body)
    print "enum {" body "};"
    for (i = 1; i <= count; i++) require("(int)OLD_" names[i] " == (int)" names[i], names[i] " has another value")
}

function check_struct(definition,    name, old, members, member, count, i) {
    name = name_of(definition)
    old = "struct old_" name
    print old " {" body_of(definition) "};"
    released[name] = 1
    count = members_of(definition, members)
    for (i = 1; i <= count; i++) {
        member = members[i]
        released[name, member] = 1
        require("offsetof(" old ", " member ") == offsetof(" name ", " member ")", name "." member " has moved")
        require("__builtin_types_compatible_p(TYPE_OF(" old ", " member "), TYPE_OF(" name ", " member "))",
                name "." member " has another type")
    }
    if (index(" " fixed " ", " " name " ")) require("sizeof(" old ") == sizeof(" name ")", name " may not grow")
}

# An old program passes its padding too, with anything in it.
function check_new_members(definition,    name, members, count, i) {
    name = name_of(definition)
    if (!(name in released)) return
    count = members_of(definition, members)
    for (i = 1; i <= count; i++) {
        if ((name, members[i]) in released) continue
        require("offsetof(" name ", " members[i] ") >= sizeof(struct old_" name ")",
                name "." members[i] " must lie past the released struct and its padding")
    }
}

# A function or a callback's type must be there, and declaring it again fails if its type differs.
function check_declaration(declaration,    name) {
    match(declaration, /gf_[a-z_0-9]+[)]? *[(][^*]/)
    name = substr(declaration, RSTART)
    sub(/[^a-z_0-9].*/, "", name)
    print "typedef __typeof__(" name ") *has_" name ";"
    print declaration ";"
}

END {
    print "#include <gameflow_embed.h>"
    print "#define TYPE_OF(type, member) __typeof__(((type *)0)->member)"
    structs = "struct gf_[a-z_0-9]+ *[{][^}]*[}]"
    for (n = find_all(release, "enum[a-z_0-9 ]*[{] *GF_[^}]*[}]", found); n; n--) check_enum(found[n])
    for (n = find_all(release, structs, found); n; n--) check_struct(found[n])
    for (n = find_all(today, structs, found); n; n--) check_new_members(found[n])
    for (n = find_all(release, "typedef [^;{]*[(][*]gf_[^;]*", found); n; n--) check_declaration(found[n])
    for (n = find_all(release, "__attribute__[(][(]visibility[^;]*", found); n; n--) check_declaration(found[n])
    for (n = find_all(release, "static inline [^({;]*gf_[^{]*", found); n; n--) check_declaration(found[n])
}
