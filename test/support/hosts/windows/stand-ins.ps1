# Stands in for what PowerShell has only on Windows. A function hides a cmdlet of its name, and has only those of its
# parameters in Windows PowerShell 5.1 that are simulated.

$null = New-PSDrive -Name C -PSProvider FileSystem -Root $env:HOST_ROOT -Scope Global
$standIn = @{
  service = "$env:HOST_SERVICES/k0sworker"
  key = 'HKLM:\SYSTEM\CurrentControlSet\Services\k0sworker'
  inherited = 'O:BAG:SYD:AI(A;ID;FA;;;SY)(A;ID;FA;;;BA)(A;ID;0x1200a9;;;BU)'
}

function Find-StandInPath($path) { $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($path) }

function Assert-StandInService($name) {
  if ($name -notin 'k0sworker', $standIn.key -or -not [IO.Directory]::Exists($standIn.service)) {
    throw "Cannot find '$name' because it does not exist."
  }
}

function Get-Service {
  [CmdletBinding()] param($Name)
  if (-not [IO.Directory]::Exists($standIn.service)) { return Write-Error "Cannot find any service with service name '$Name'." }
  # A stop that is under way lasts for as many looks as this file has bytes.
  $stopping = [IO.FileInfo]::new("$($standIn.service)/stopping")
  if ($stopping.Exists -and $stopping.Length) {
    [IO.File]::WriteAllText($stopping.FullName, '.' * ($stopping.Length - 1))
    return [pscustomobject]@{ Status = 'StopPending' }
  }
  [pscustomobject]@{ Status = if ([IO.File]::Exists("$($standIn.service)/running")) { 'Running' } else { 'Stopped' } }
}

function Stop-Service {
  [CmdletBinding()] param($Name, [switch]$Force)
  Assert-StandInService $Name
  if ((Get-Service $Name).Status -eq 'StopPending') { throw 'The service cannot accept control messages at this time.' }
  & "$env:HOST_TOOLS/service-manager" stop
}

function Get-ItemProperty {
  [CmdletBinding()] param($LiteralPath)
  Assert-StandInService $LiteralPath
  $values = @{}
  foreach ($name in 'ImagePath', 'Start', 'Environment') {
    $file = "$($standIn.service)/$name"
    if ([IO.File]::Exists($file)) { $values[$name] = [IO.File]::ReadAllText($file).TrimEnd("`n").Split([char]0) | Where-Object { $_ } }
  }
  [pscustomobject]$values
}

function Get-Item {
  [CmdletBinding()] param([ValidateSet('HKLM:\SYSTEM\CurrentControlSet\Services')]$LiteralPath)
  $key = [psobject]::new()
  $members = $key.psobject.Members
  $members.Add([psscriptmethod]::new('OpenSubKey', {
    Assert-StandInService $args[0]
    if (-not $args[1]) { throw 'Cannot write to the registry key.' }
    $this
  }))
  $members.Add([psscriptmethod]::new('SetValue', {
    param($name, $value, $kind)
    if ($value -isnot [string[]] -or $kind -ne 'MultiString') { throw 'The type of the value did not match its kind.' }
    [IO.File]::WriteAllText("$($standIn.service)/$name", ($value -join [char]0) + [char]0)
  }))
  $members.Add([psscriptmethod]::new('Close', { }))
  $key
}

# An access list is a mode: 700 where only SYSTEM and Administrators have access, and 755 where it is inherited.
function Find-StandInObject($path, $literalPath) {
  if (-not $path) { return Find-StandInPath $literalPath }
  Assert-StandInService $path
  $standIn.service
}

function Get-Acl {
  [CmdletBinding()] param($Path, $LiteralPath)
  $isOpen = [IO.File]::GetUnixFileMode((Find-StandInObject $Path $LiteralPath)).HasFlag([IO.UnixFileMode]::OtherRead)
  $acl = [psobject]::new()
  $members = $acl.psobject.Members
  $members.Add([psnoteproperty]::new('Sddl', $(if ($isOpen) { $standIn.inherited } else { 'O:BAG:SYD:PAI(A;;FA;;;SY)(A;;FA;;;BA)' })))
  $members.Add([psscriptmethod]::new('SetSecurityDescriptorSddlForm', { $this.Sddl = $args[0] }))
  $members.Add([psscriptmethod]::new('SetAccessRuleProtection', { if (-not $args[0]) { $this.Sddl = $standIn.inherited } }))
  $acl
}

function Set-Acl {
  [CmdletBinding()] param($Path, $LiteralPath, $AclObject)
  $target = Find-StandInObject $Path $LiteralPath
  $rights = if ($Path) { 'CI;KA' } elseif ([IO.Directory]::Exists($target)) { 'OICI;FA' } else { ';FA' }
  $isPrivate = $AclObject.Sddl -ceq "O:BAD:P(A;$rights;;;SY)(A;$rights;;;BA)"
  [IO.File]::SetUnixFileMode($target, [Convert]::ToInt32($(if ($isPrivate) { '700' } else { '755' }), 8))
}

# Calico moves the host's address to a virtual switch.
function Get-StandInAlias { if ([IO.Directory]::Exists($standIn.service)) { 'vEthernet (Ethernet 2)' } else { 'Ethernet 2' } }

function Get-NetIPAddress {
  [CmdletBinding()] param()
  $index = 0
  foreach ($entry in ('127.0.0.1', 'Loopback Pseudo-Interface 1'), ('fe80::1%7', 'Ethernet 2'), ('172.20.0.1', 'vEthernet (nat)'), ($env:HOST_ADDRESS, (Get-StandInAlias))) {
    [pscustomobject]@{ IPAddress = $entry[0]; InterfaceAlias = $entry[1]; InterfaceIndex = ++$index; AddressState = 'Preferred'; SkipAsSource = $false }
  }
}

# With no traffic. A port is open unless C:\firewall has a line "ADDRESS PORT".
function Test-NetConnection {
  [CmdletBinding()] param($ComputerName, [int]$Port, [ValidateSet('Quiet')]$InformationLevel)
  $rules = "$env:HOST_ROOT/firewall"
  -not ([IO.File]::Exists($rules) -and [IO.File]::ReadAllLines($rules) -contains "$ComputerName $Port")
}

function Get-NetRoute {
  [CmdletBinding()] param($DestinationPrefix)
  [pscustomobject]@{ InterfaceAlias = Get-StandInAlias; RouteMetric = 0; InterfaceMetric = 15 }
}

function Get-WindowsOptionalFeature {
  [CmdletBinding()] param([Parameter(Mandatory)][switch]$Online, [ValidateSet('Containers')]$FeatureName)
  [pscustomobject]@{ State = $env:HOST_CONTAINERS }
}
