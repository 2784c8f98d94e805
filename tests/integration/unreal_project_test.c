/* The daemon on an Unreal project's whole Config folder. */
#include "tests/support/peer.h"
#include "tests/support/process.h"

#define SECRET "k3y-0f-the-st0re"

/* As Unreal saves a file that has a character beyond ASCII. */
static void write_utf16(const char *path, const char *latin) {
    size_t len = 2 + 2 * strlen(latin);
    char *bytes = scratch_memory(len);
    bytes[0] = (char)0xff;
    bytes[1] = (char)0xfe;
    for (size_t i = 0; latin[i]; i++) bytes[2 + 2 * i] = latin[i];
    write_bytes(path, (slice){bytes, len});
}

static void write_settings(void) {
    write_file("Config/DefaultEditor.ini", "");
    write_file(
        "Config/DefaultEngine.ini",
        "\r\n\r\n[/Script/EngineSettings.GameMapsSettings]\r\nGameDefaultMap=/Game/Maps/Dock.Dock\r\n"
        "[/Script/AndroidRuntimeSettings.AndroidRuntimeSettings]\r\nKeyStorePassword=" SECRET "\r\n"
        "[CoreRedirects]\r\n+ClassRedirects=(OldName=\"/Script/Dock.A\",NewName=\"/Script/Dock.B\")\r\n");
    write_file("Config/DefaultGame.ini", "[/Script/EngineSettings.GeneralProjectSettings]\r\n"
                                         "CopyrightNotice=\xa9 Soci\xe9t\xe9\r\n");
    write_file("Config/DefaultInput.ini",
               "\xef\xbb\xbf[/Script/Engine.InputSettings]\n"
               "-AxisConfig=(AxisKeyName=\"MouseX\",AxisProperties=(DeadZone=0.f))\n");
    write_file("Config/DefaultEditorPerProjectUserSettings.ini",
               repeat("+Profiles=(ProfileName=\"Grey\",bSharedProfile=True)\r\n", 200000));
    write_utf16("Config/Localization/Game_Gather.ini", "[CommonSettings]\r\nNativeCulture=fran\xe7"
                                                       "ais\r\n");
    write_file("Config/Windows/WindowsEngine.ini", "[Audio]\r\nAudioDeviceModuleName=XAudio2\r\n");
    write_file("Config/HoloLens/HoloLensEngine.ini", "\r\n");
}

static void write_project(void) {
    write_settings();
    write_file(
        "Config/DefaultGameplayTags.ini",
        "\xef\xbb\xbf;METADATA=(Diff=true, UseCommands=true)\r\n"
        "[/Script/GameplayTags.GameplayTagsSettings]\r\nImportTagsFromConfig=True\r\n"
        "InvalidTagCharacters=\"\\\"\\',\"\r\n+GameplayTagTableList=/Game/Data/Tags.Tags\r\n"
        "+GameplayTagRedirects=(OldTagName=\"PGX.Flow.Global.Menu\",NewTagName=\"PGX.Flow.Global.Title\")\r\n"
        "+GameplayTagRedirects=(OldTagName=\"Weapon.Axe\",NewTagName=\"None\")\r\n"
        "+GameplayTagRedirects=(OldTagName=\"\",NewTagName=\"\")\r\n"
        "+RestrictedConfigFiles=(RestrictedConfigName=\"Core.ini\",Owners=(\"design\"))\r\n"
        "+GameplayTagList=(Tag=\"PGX.Flow.Global.Title\",DevComment=\"\")\r\n"
        "+GameplayTagList=(Tag=\"Weapon.Sword\",DevComment=\"\")\r\n");
    write_utf16("Config/Tags/Places.ini",
                "[/Script/GameplayTags.GameplayTagsList]\r\n"
                "GameplayTagList=(Tag=\"PGX.Flow.Global.Caf\xe9\",DevComment=\"\")\r\n");
    write_file("Config/Tags/Core.ini", "[/Script/GameplayTags.RestrictedGameplayTagsList]\r\n"
                                       "RestrictedGameplayTagList=(bAllowNonRestrictedChildren=False,"
                                       "Tag=\"PGX.Flow.Global.Play\",DevComment=\"\xe9t\xe9\")\r\n");
    write_file("Config/Tags/Unused.ini", "[/Script/GameplayTags.GameplayTagsList]\r\n");
    write_file("Config/flow.yaml", "channels: {Global: {strict: true}}\n");
}

static void assert_secret_is_not_stored(void) {
    assert_string_equal(run(0, "cat db* | tr -cd '[:print:]' | sed -n 's/.*" SECRET ".*/found/p'"), "");
}

TEST(the_daemon_serves_the_folder_and_follows_its_tags) {
    write_project();
    const char *report = run(0, "gameflow check Config --strict");
    assert_contains(report, "tag tables are assets, and are not read");
    struct process *daemon = daemon_start("--config Config");
    run(0, "gameflow set Global Menu");
    assert_contains(run(0, "gameflow get Global"), "Title");
    run(0, "gameflow set Global Café && gameflow set Global Play");
    assert_contains(run(1, "gameflow set Global Shop"), "not one of its declared states");

    run(0, "echo 'Token=" SECRET "' >> Config/Windows/WindowsEngine.ini && "
           "echo 'GameplayTagList=(Tag=\"PGX.Flow.Global.Shop\")' >> Config/Tags/Unused.ini");
    process_await(daemon, "revision 2 is in force");
    run(0, "gameflow set Global Shop");
    assert_secret_is_not_stored();

    process_end(daemon, SIGKILL);
    daemon_start("");
    run(0, "gameflow set Global Café && gameflow config export out");
    assert_string_equal(
        run(0, "cd out && find . -type f | LC_ALL=C sort | xargs"),
        "./DefaultGameplayTags.ini ./Tags/Core.ini ./Tags/Places.ini ./Tags/Unused.ini ./flow.yaml\n");
    run(0, "diff -r out/Tags Config/Tags");
}

TEST(a_tag_file_is_not_taken_for_an_empty_one_while_it_is_saved) {
    write_project();
    struct process *daemon = daemon_start("--config Config");
    FILE *slow = fopen("Config/Tags/Core.ini", "we");
    assert_non_null(slow);
    run(4, "gameflow wait Global=Play --timeout 0.4");
    run(0, "gameflow canchange Global Play");
    fputs("GameplayTagList=(Tag=\"PGX.Flow.Global.Shop\")\n", slow);
    fclose(slow);
    process_await(daemon, "revision 2 is in force");
    run(0, "gameflow set Global Shop");
}

TEST(apply_stores_no_settings_and_tells_what_it_found_in_them) {
    write_project();
    write_file("Config/Mac/MacEngine.ini", "<<<<<<< HEAD\nA=1\n=======\nA=2\n>>>>>>> topic\n");
    daemon_start("");
    assert_contains(run(0, "gameflow apply Config"), "MacEngine.ini:1:1: warning:");
    assert_contains(run(0, "gameflow apply Config --json"), "MacEngine.ini");
    assert_matches(call(peer_connect("socket"), "config_apply",
                        "[[{name: a.yaml, text: '# none'}, {name: b.ini, text: Key=" SECRET "}]]"),
                   "{ok: true, revision: 2}");
    assert_secret_is_not_stored();
}

TEST(a_project_without_tags_replaces_the_rules_for_good) {
    write_settings();
    write_file("strict/flow.yaml", "channels: {Global: {strict: true}}\n");
    struct process *daemon = daemon_start("");
    run(0, "gameflow apply strict");
    assert_contains(run(0, "gameflow apply Config"), "Revision 2 is in force");
    process_end(daemon, SIGKILL);
    daemon = daemon_start("");
    run(0, "gameflow set Global Anything");
    process_end(daemon, SIGTERM);
    daemon_start("--config Config");
    assert_matches(call(peer_connect("socket"), "config_get", "[]"), "{revision: 2}");
    assert_secret_is_not_stored();
}

RUN_TESTS(CASE(the_daemon_serves_the_folder_and_follows_its_tags),
          CASE(a_tag_file_is_not_taken_for_an_empty_one_while_it_is_saved),
          CASE(apply_stores_no_settings_and_tells_what_it_found_in_them),
          CASE(a_project_without_tags_replaces_the_rules_for_good))
