# Completion of gameflow for PowerShell 5.1 and later: commands, options, channels and live state names.
#   gameflow completion powershell | Out-String | Invoke-Expression

Register-ArgumentCompleter -Native -CommandName gameflow, gameflow.exe -ScriptBlock {
    param($typed, $command, $cursor)

    # Nothing on the line is evaluated.
    $words = @()
    $last = ''
    $kept = 0
    foreach ($element in $command.CommandElements) {
        if ($element.Extent.StartOffset -ge $cursor) { break }
        $word = $element.Extent.Text
        if ($element -is [Management.Automation.Language.StringConstantExpressionAst]) { $word = $element.Value }
        if ($element.Extent.EndOffset -lt $cursor) {
            $words += $word
            continue
        }
        $last = $word
        # Of a list such as Global,UI, PowerShell replaces only the last item.
        if ($element -isnot [Management.Automation.Language.StringConstantExpressionAst]) {
            $kept = $word.LastIndexOf(',') + 1
        }
    }
    if (-not $words) { return }
    $program = Get-Command -CommandType Application -Name $words[0] -ErrorAction Ignore | Select-Object -First 1
    if (-not $program) { return }

    # Started by hand, since PowerShell 5 drops an empty argument, and reads output in the console's code page.
    $arguments = @('__complete') + @($words | Select-Object -Skip 1) + $last
    $quoted = $arguments | ForEach-Object { '"' + ($_ -replace '(\\*)"', '$1$1\"' -replace '(\\+)$', '$1$1') + '"' }
    $start = New-Object Diagnostics.ProcessStartInfo $program.Path, ($quoted -join ' ')
    $start.UseShellExecute = $false
    $start.RedirectStandardOutput = $true
    $start.RedirectStandardError = $true
    $start.StandardOutputEncoding = [Text.Encoding]::UTF8
    $start.WorkingDirectory = (Get-Location -PSProvider FileSystem).ProviderPath
    $process = [Diagnostics.Process]::Start($start)
    $offers = $process.StandardOutput.ReadToEnd() -split '\r?\n'
    $process.Dispose()

    foreach ($offer in $offers | Where-Object { $_.Length -gt $kept } | Select-Object -Unique) {
        $shown = $offer.Substring($kept)
        $text = $shown
        # Quoted, so that no state's name is ever run as code.
        if ($text -notmatch '^(--)?\w[\w.=-]*$') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'"
        }
        [Management.Automation.CompletionResult]::new($text, $shown, 'ParameterValue', $shown)
    }
}
