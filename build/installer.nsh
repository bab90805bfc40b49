; This also runs during an update, when all of it must stay. Models and tasks in ~\.homeswarm are always kept.
!macro customUnInstall
  ${ifNot} ${isUpdated}
    ; First, or the commands below would start the app again.
    Delete "$PROFILE\.homeswarm\app.json"
    System::Call 'Kernel32::SetEnvironmentVariable(t "ELECTRON_RUN_AS_NODE", t "1")'
    ExecWait '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "$INSTDIR\resources\app\dist\homeswarm.cjs" clients remove'
    ExecWait '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "$INSTDIR\resources\app\dist\homeswarm.cjs" stop'
    ; The daemon answers just before its process ends, and until then it holds the executable.
    Sleep 1000
    ; The install script writes a command of the same name, with another second line.
    FileOpen $0 "$LOCALAPPDATA\Microsoft\WindowsApps\homeswarm.cmd" r
    FileRead $0 $1
    FileRead $0 $1
    FileClose $0
    ${if} $1 == "rem Written by the Homeswarm app.$\r$\n"
      Delete "$LOCALAPPDATA\Microsoft\WindowsApps\homeswarm.cmd"
    ${endIf}
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
  ${endIf}
!macroend
