// A C++ game that hosts its own rules: it is refused once, loads, and ends when the level is up.
#include <gameflow_host.h>
#include <iostream>
#include <memory>
#include <string_view>

constexpr std::string_view rules = R"(
channels:
  Global:
    initial: MainMenu
    rules:
      MainMenu: {allow: Loading}
      Loading: {timeout: {after: 100ms, go: InGame}}
      InGame: {allow: MainMenu}
)";

int main() {
    const gf_config_file file{"flow.yaml", rules.data(), rules.size()};
    gf_host_options host{};
    host.config_files = &file;
    host.config_file_count = 1;

    gf_error error{};
    gf_options options{};
    options.error = &error;
    gf_client *opened = nullptr;
    if (gf_open_hosted(&options, &host, &opened) != GF_OK) {
        std::cerr << error.message << '\n';
        return 1;
    }
    const std::unique_ptr<gf_client, decltype(&gf_close)> flow(opened, gf_close);

    // A callback returns through C, so it must not throw.
    gf_subscribe_options listener{};
    listener.on_change = [](const gf_event *event, void *) noexcept { std::cout << event->to << '\n'; };
    gf_subscribe(flow.get(), &listener, nullptr);

    for (const char *state : {"InGame", "Loading"}) {
        gf_outcome outcome{};
        if (gf_set(flow.get(), GF_GLOBAL, state, nullptr, &outcome) != GF_OK)
            std::cout << outcome.message << '\n';
    }
    do {
        gf_wait(flow.get(), 16); // in place of a frame's work
        gf_poll(flow.get());
    } while (!gf_is_under(flow.get(), GF_GLOBAL, "InGame"));
}
