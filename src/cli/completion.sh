# shellcheck shell=bash
# Bash completion for rocksbench and rocksbench-driver. `rocksbench generate completion` prints it,
# followed by the entries of this table, each a list of words:
#   commands COMMAND, options COMMAND    what may follow, say, "rocksbench releases"
#   operand COMMAND, value COMMAND OPTION    the placeholder that --help shows
#   studies, steps, study flags, driver flags, choices FLAG
declare -gA _rocksbench_table=()

# Offers the words of $2 for the end of the caller's $word, after its head $1. Bash replaces only
# the caller's $fragment: the part after the last = or colon.
_rocksbench_offer() {
  local head=$1 kept=${word%"$fragment"} candidates candidate
  read -ra candidates <<<"$2"
  for candidate in "${candidates[@]/#/"$head"}"; do
    [[ $candidate == "$word"* ]] && COMPREPLY+=("${candidate#"$kept"}")
  done
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

# The same, for the last item of a list.
_rocksbench_offer_item() { _rocksbench_offer "${word%"${word##*[=,:]}"}" "$1"; }

_rocksbench_offer_files() {
  compopt -o filenames
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$fragment")
}

_rocksbench_offer_flag_value() {
  local choices=${_rocksbench_table["choices $1"]-}
  if [[ $choices ]]; then _rocksbench_offer_item "$choices"; else compopt -o default; fi
}

# $1 is the program, and $2 the first line of its list to keep.
_rocksbench_releases() {
  "${1/#\~/$HOME}" releases 2>/dev/null | awk -v first="$2" 'NR >= first { printf "%s ", $1 }'
}

_rocksbench() {
  local program=$1 fragment=$2 command=rocksbench option='' head='' words word
  COMPREPLY=()
  # COMP_WORDS is split at = and colons too. The x keeps an empty last word.
  # shellcheck disable=SC2162
  read -a words <<<"${COMP_LINE:0:COMP_POINT}x"
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $option ]]; then
      option=''
    elif [[ ${_rocksbench_table["value $command $word"]-} ]]; then
      option=$word
    elif [[ " ${_rocksbench_table["commands $command"]-} " == *" $word "* ]]; then
      command+=" $word"
    fi
  done
  word=${words[-1]%x}
  if [[ ! $option && $word == --*=* ]]; then option=${word%%=*} head=${word%%=*}=; fi

  if [[ $option ]]; then
    local placeholder=${_rocksbench_table["value $command $option"]-}
    local value=${word#"$head"}
    case "$option $placeholder" in
      --steps\ *) _rocksbench_offer_item "${_rocksbench_table[steps]}" ;;
      --release\ *) _rocksbench_offer_item "$(_rocksbench_releases "$program" 2) all" ;;
      *\ DIR) _rocksbench_offer_files -d ;;
      *\ FLAG=*)
        if [[ $value == *=* ]]; then
          _rocksbench_offer_flag_value "${value%%=*}"
        else
          _rocksbench_offer "$head" "${_rocksbench_table["study flags"]}"
        fi
        ;;
      *\ [[:lower:]]*) _rocksbench_offer "$head" "${placeholder//|/ }" ;;
    esac
  elif [[ $word == -* ]]; then
    _rocksbench_offer '' "${_rocksbench_table["options $command"]}"
  else
    case "$command ${_rocksbench_table["operand $command"]-}" in
      *\ studies\ *) _rocksbench_offer '' "${_rocksbench_table[studies]}" ;;
      *\ STUDY)
        _rocksbench_offer '' "${_rocksbench_table[studies]}"
        _rocksbench_offer_files -f
        ;;
      *\ RELEASE) _rocksbench_offer '' "$(_rocksbench_releases "$program" 3)" ;;
      *\ LISTED) _rocksbench_offer '' "$(_rocksbench_releases "$program" 2)" ;;
      *\ PATH | *\ FILE) _rocksbench_offer_files -f ;;
      *) _rocksbench_offer '' "${_rocksbench_table["commands $command"]-}" ;;
    esac
  fi
}

_rocksbench_driver() {
  local fragment=$2 word=${COMP_LINE:0:COMP_POINT}
  COMPREPLY=()
  word=${word##* }
  if [[ $word == --*=* ]]; then
    local flag=${word%%=*}
    _rocksbench_offer_flag_value "${flag#--}"
  else
    _rocksbench_offer '' "${_rocksbench_table["driver flags"]} --help --version"
  fi
}

complete -F _rocksbench rocksbench
complete -F _rocksbench_driver rocksbench-driver

