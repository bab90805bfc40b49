# Installs or updates Homeswarm without the desktop app, with a Node of its own, for this user alone.
# It is one block, so a download that broke off does nothing and `irm | iex` leaves no variable behind.
& {
  $ErrorActionPreference = 'Stop'
  # Windows PowerShell downloads many times slower while it shows progress.
  $ProgressPreference = 'SilentlyContinue'
  $release = if ($env:HOMESWARM_RELEASE_URL) { $env:HOMESWARM_RELEASE_URL } else { '@RELEASE_URL@' }
  # A 32-bit PowerShell has the machine's own in the second.
  $arch = if ("$env:PROCESSOR_ARCHITECTURE $env:PROCESSOR_ARCHITEW6432" -match 'ARM64') { 'arm64' } else { 'x64' }
  $archive = "homeswarm-headless-win-$arch.zip"
  $work = [IO.Directory]::CreateDirectory([IO.Path]::Combine([IO.Path]::GetTempPath(), "homeswarm-$([Guid]::NewGuid())")).FullName

  function Get-ReleaseFile($name) {
    $path = [IO.Path]::Combine($work, $name)
    try {
      if ($release -match '^https?://') { Invoke-WebRequest -UseBasicParsing -Uri "$release/$name" -OutFile $path }
      else { [IO.File]::Copy([IO.Path]::Combine(([Uri]$release).LocalPath, $name), $path) }
    } catch {
      throw "$release/$name could not be downloaded ($($_.Exception.Message)). Check the network and try again."
    }
    $path
  }

  try {
    Write-Host "Downloading $release/$archive"
    $sums = [IO.File]::ReadAllLines((Get-ReleaseFile 'SHA256SUMS'))
    $zip = Get-ReleaseFile $archive
    if ($sums -notcontains "$((Get-FileHash -LiteralPath $zip -Algorithm SHA256).Hash)  $archive") {
      throw "$archive does not match its checksum, so nothing was installed. Try again."
    }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    $unpacked = [IO.Path]::Combine($work, 'homeswarm')
    [IO.Compression.ZipFile]::ExtractToDirectory($zip, $unpacked)
    & ([IO.Path]::Combine($unpacked, 'node.exe')) ([IO.Path]::Combine($unpacked, 'install.mjs'))
    if ($LASTEXITCODE -ne 0) { throw 'Homeswarm was not installed, for the reason above.' }
  } finally {
    Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
  }
}
