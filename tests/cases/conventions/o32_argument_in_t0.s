# The argument travels in $t0.
main:   li    $t0, 4
        jal   twice
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
twice:  addu  $v0, $t0, $t0
        jr    $ra
