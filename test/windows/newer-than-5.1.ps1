# Reads a JSON list of scripts, and prints each piece of them that is not known to be in Windows PowerShell 5.1.
using namespace System.Management.Automation.Language

# Add a command or a parameter only after finding it in the reference for 5.1.
$known = @{
  'ForEach-Object' = ''; 'Sort-Object' = ''; 'Where-Object' = ''
  'Get-Acl' = 'LiteralPath Path'; 'Set-Acl' = 'AclObject LiteralPath Path'
  'Get-ChildItem' = 'Filter LiteralPath'; 'Get-Content' = 'Encoding LiteralPath Tail'
  'Get-Command' = 'CommandType Name'; 'Select-Object' = 'First Last'; 'Start-Sleep' = 'Milliseconds'
  'Get-ItemProperty' = 'LiteralPath'; 'Get-Item' = 'LiteralPath'
  'Get-NetIPAddress' = 'AddressFamily'; 'Get-NetRoute' = 'DestinationPrefix'
  'Test-NetConnection' = 'ComputerName InformationLevel Port'
  'Get-Service' = 'Name'; 'Stop-Service' = 'Force Name'
  'Get-WindowsOptionalFeature' = 'FeatureName Online'
  'New-Item' = 'Force ItemType Path Value'; 'Test-Path' = 'LiteralPath PathType'
}

function Test-Newer($node, $defined) {
  if ($node -is [TernaryExpressionAst] -or $node -is [PipelineChainAst] -or $node.NullConditional) { return $true }
  if ("$($node.Operator)" -like 'QuestionQuestion*') { return $true }
  if ($node -is [VariableExpressionAst]) { return $node.VariablePath.UserPath -match '^(Is(Windows|Linux|CoreCLR)|PSStyle)$' }
  if ($node -isnot [CommandAst]) { return $false }
  $name = $node.GetCommandName()
  if (-not $name -or $name -in $defined) { return $false }
  $allowed = "$($known[$name]) ErrorAction WarningAction".Split(' ')
  $others = $node.CommandElements.Where({ $_ -is [CommandParameterAst] -and $_.ParameterName -notin $allowed })
  -not $known.ContainsKey($name) -or $others.Count -gt 0
}

foreach ($source in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
  $faults = $null
  $tree = [Parser]::ParseInput($source, [ref]$null, [ref]$faults)
  $faults.Message
  $nodes = @($tree.FindAll({ $true }, $true))
  $defined = $nodes.Where({ $_ -is [FunctionDefinitionAst] }).Name
  $kinds = [TernaryExpressionAst], [PipelineChainAst], [MemberExpressionAst], [IndexExpressionAst], [BinaryExpressionAst],
    [AssignmentStatementAst], [VariableExpressionAst], [CommandAst], [InvokeMemberExpressionAst]
  foreach ($node in $nodes) { if ($node.GetType() -in $kinds -and (Test-Newer $node $defined)) { $node.Extent.Text } }
}
